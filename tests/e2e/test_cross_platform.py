"""Linux and Windows programs in one match, over TCP."""

from desktop import WithWindows, dump, objects
from harness import needs_wine


@needs_wine
class CrossPlatform(WithWindows):
    win32 = True

    def final_hashes(self, tick, processes):
        ends = [process.event("finished") for process in processes]
        self.assertEqual({end["tick"] for end in ends}, {tick})
        return {end["hash"] for end in ends}

    def verified(self):
        name = self.replay().name
        return [self.finish("instep-desync", "verify", name, "--json", windows=windows) for windows in (False, True)]

    def test_a_linux_server_two_bots_and_the_win32_client_agree_on_every_tick(self):
        server = self.server("--players", 3, "--ticks", 600, "--once", "--record", self.folder)
        window = self.open("--connect", server.address, "--name", "윈도우", "--json")
        server.event("joined", name="윈도우")
        bots = [self.bot(server, seed=seed) for seed in (1, 2)]
        seat = window.client.event("joined")["seat"]
        window.hold("d")
        window.hold("space")

        players = [self.expect_exit(process) for process in (server, window.client, *bots)]
        self.assertEqual(len(self.final_hashes(600, players + self.verified())), 1)
        self.assertEqual([player.event("finished")["desyncs"] for player in players], [0] * 4)

        states = [dump(self.replay(), tick) for tick in (1, *range(60, 601, 60))]
        path = [ship["position"]["x"] for state in states for ship in objects(state, "ships") if ship["seat"] == seat]
        self.assertGreater(max(path), path[0] + 200)
        self.assertIn(seat, {missile["seat"] for state in states for missile in objects(state, "missiles")})

    def test_a_windows_server_catches_a_corrupted_client_on_the_very_tick(self):
        server = self.server("--players", 2, "--ticks", 420, "--once", "--record", ".", windows=True)
        windows_bot = ["--connect", server.address, "--headless", "--bot", 1, "--json"]
        honest = self.start("instep-client", *windows_bot, windows=True)
        corrupted = self.bot(server, "--inject-desync", 300, seed=2)

        self.expect_exit(honest, 0)
        for process in (server, corrupted):
            self.expect_exit(process, 1)
            self.assertEqual([desync["tick"] for desync in process.events("desync")], [300])
            self.assertIn("desync at tick 300", process.stderr)
        self.assertEqual(corrupted.event("desync")["field"], server.event("desync")["field"])
        self.assertEqual(len(self.final_hashes(420, [server, honest, corrupted, *self.verified()])), 1)
