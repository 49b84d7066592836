"""`instep-server admin` and its HTTP API."""

import json
import stat

from operated import Operated
from raw_peer import connect, read_to_end

GRANT = json.dumps({"type": "Grant", "value": {"seat": 1, "gold": 25}})


class Admin(Operated):
    def test_it_needs_a_token(self):
        self.assertIn("needs a token", self.finish(*self.program, "--admin", "127.0.0.1:0", status=2).stderr)
        self.assertNotIn("admin_port", self.server().event("listening"))
        server = self.launch()
        self.assertIn("missing or wrong", self.admin_error("list", env={"INSTEP_ADMIN_TOKEN": "another long token"}))
        port = server.event("listening")["admin_port"]
        for header in (b"", b"Authorization: Bearer \r\n", b"Authorization: a token for the tests\r\n"):
            reply = read_to_end(connect(self, port, b"POST /drain HTTP/1.1\r\n" + header + b"\r\n"))
            self.assertRegex(reply, b"^HTTP/1.1 401 ")
        server.logged("had no valid token")
        self.assertEqual(self.admin("list"), [])
        self.admin("drain")
        self.expect_exit(server)

    def test_a_match_is_paused_sent_a_command_saved_ended_and_played_on_another_day(self):
        server = self.launch("--players", 2, "--set", "last_tick=400")
        name = '../a "b"\x1b'
        clients = [self.join(server, name, player) for player in ("ann", "bob")]
        self.admin("command", name, GRANT)
        self.assertIn("command.value.gold takes a whole number", self.admin_error("command", name, GRANT.replace("25", '"x"')))
        self.assertIn("there is no such seat", self.admin_error("command", name, GRANT.replace("1", "9")))
        self.assertIn("no match is called", self.admin_error("pause", "other"))
        self.admin("pause", name)
        (listed,) = self.admin("list")
        self.assertEqual([listed["paused"], [client["name"] for client in listed["clients"]]], [True, ["ann", "bob"]])
        saved = self.admin("save", name)
        self.assertEqual(saved["tick"], listed["tick"])
        self.admin("end", name)
        self.assertEqual(server.event("finished", cause="stopped")["tick"], saved["tick"])
        for client in clients:
            self.assertEqual(self.expect_exit(client).stdout, "the server ended the match")
        self.assertIn("status=200", server.logged('action="/end"'))
        self.assertNotIn("\x1b", server.stderr)
        server.kill()

        (file,) = (self.folder / "saves").iterdir()
        self.assertEqual([str(file), stat.S_IMODE(file.stat().st_mode)], [saved["path"], 0o600])
        server = self.launch("--players", 2, "--resume", file)
        for player in ("bob", "ann"):
            self.join(server, "again", player)
        self.assertEqual([joined["seat"] for joined in server.events("joined")], [1, 0])
        self.assertEqual(server.event("started")["tick"], saved["tick"])
        self.assertEqual(server.event("finished", match="again", tick=400)["result"]["gold"], [0, 25, 0, 0])
        server.logged("replay saved")
        self.finish("realm", "desync", "verify", *self.replays("again"))

    def test_a_kick_is_once_and_a_ban_outlasts_a_restart(self):
        for state in (("--state", "state"), ()):
            server = self.launch(state=state)
            self.join(server, "m", "ann")
            bob = self.join(server, "m", "bob")
            self.admin("kick", "m", 2, "--reason", "be nice")
            self.assertEqual(self.expect_exit(bob, 2).stdout, "be nice")
            self.assertIn("no client number 2", self.admin_error("kick", "m", 2))

            bob = self.join(server, "m", "bob")
            self.assertEqual(self.admin("ban", "m", 3, "--reason", "cheating"), {"address": "127.0.0.1"})
            self.assertEqual(self.expect_exit(bob, 2).stdout, "banned from this server: cheating")
            server.event("finished")
            server.kill()

            server = self.launch(state=state)
            self.assertIn("cheating", self.finish("realm", "client", self.address, "m", "bob", status=2).stdout)
            self.assertEqual(self.admin("bans"), [{"address": "127.0.0.1", "reason": "cheating"}])
            self.assertIn("numeric address", self.admin_error("ban", "--address", "example.org"))
            self.admin("unban", "--address", "127.0.0.1")
            self.join(server, "n", "bob")
            server.kill()
