"""Both kinds of window, played with real key and mouse events, and checked in the recorded state and on the screen."""

import json
import socket

from desktop import ACCENT, FAILURE, TEXT, WARNING, WithWindows, objects
from harness import needs_wine


def is_first_seat(color):
    """The pale blue of seat 0's ship and missiles, which nothing in the sky comes near."""
    red, green, blue = color
    return blue > 220 and green > 170 and red < 160


def card_shows(color):
    """A notice, or the start dialog, has a strip of this colour along its top."""
    return lambda shot: any(shot.count(color.__eq__, 640, y, 200, 2) == 400 for y in range(250, 420))


def ship_of(state):
    return objects(state, "ships")[0]


def held(state):
    return state["players"][0]["input"]["held"]


class Scenarios:
    def test_moving_firing_and_losing_focus(self):
        server = self.server("--set", "monsters=0", "--record", self.folder)
        window = self.open("--connect", server.address, "--json")
        self.assertRegex(window.title, r"^Arena - FPS \d+ - DT \d+\.\d\d ms$")
        start = ship_of(self.state_where(server, lambda state: state["players"], "the player"))["position"]

        window.hold("a")
        state = self.state_where(server, lambda state: ship_of(state)["position"]["x"] < 20, "the ship at the wall")
        self.assertEqual((held(state), ship_of(state)["position"]["y"]), (["a"], start["y"]))
        window.until(lambda shot: shot.count(is_first_seat, 13, start["y"], 40, 40) > 100, "the ship at the wall")

        window.unfocus()
        self.state_where(server, lambda state: not held(state), "the release of a key that is still down")
        window.release("a")
        window.hold("s")
        self.assertEqual(ship_of(self.state_where(server, bool, "a second"))["position"]["y"], start["y"])
        window.release("s")
        window.focus()

        def line_of_fire(shot):
            return shot.count(is_first_seat, 270, start["y"], 300, 10)

        self.assertLess(line_of_fire(window.screenshot()), 10)
        window.mouse("mousedown", 900, start["y"])
        state = self.state_where(server, lambda state: objects(state, "missiles"), "missiles")
        self.assertGreater(objects(state, "missiles")[-1]["velocity"]["x"], 890)
        window.until(lambda shot: line_of_fire(shot) > 40, "missiles")

        # Half the size, with bars of 100 pixels left and right.
        window.mouse("mouseup", 900, start["y"])
        window.resize(840, 384)
        window.until(lambda shot: shot.width == 840, "its new size")
        window.until(lambda shot: shot.count(is_first_seat, 107, start["y"] / 2, 20, 20) > 15, "a smaller ship")
        self.assertEqual(window.screenshot().count(any, 50, 192, 98, 384), 0)
        window.mouse("click", 420, 100)
        self.state_where(server, lambda state: state["players"][0]["input"]["pointer_x"] == 640, "a scaled pointer")

        window.tap("Escape")
        window.until(lambda shot: shot.count(ACCENT.__eq__, 380, 260, 80, 40) > 500, "the button to leave")
        window.tap("Return")
        self.assertEqual(self.expect_exit(window.client).event("finished")["desyncs"], 0)

    def test_the_start_dialog_asks_for_a_password_and_remembers_the_rest(self):
        server = self.server("--password", "sesame")
        for earlier in self.remembered():
            earlier.unlink()
        window = self.open()
        window.type(f"{server.address}x\b\tAnn Lee\r")
        window.until(card_shows(FAILURE), "the request for a password")
        window.type("sesame\r")
        server.event("joined", name="Ann Lee")
        saved = [json.loads(file.read_text()) for file in self.remembered()]
        self.assertEqual(saved, [{"address": server.address, "match": "", "name": "Ann Lee"}])

        window.end()
        window = self.open("--password", "sesame", "--match", "second")
        window.tap("Return")
        server.event("joined", name="Ann Lee", match="second")

    def test_each_state_of_the_connection_is_shown(self):
        server = self.server("--players", 2)
        window = self.open("--connect", server.address)
        window.until(card_shows(TEXT), "that it is waiting")
        self.bot(server)
        window.client.logged("joined")

        window.tap("F3")
        window.until(lambda shot: shot.count(WARNING.__eq__, 154, 219, 240, 60) > 20, "the round trip in the overlay")
        server.kill()
        window.until(card_shows(WARNING), "that it is reconnecting")
        window.tap("Escape")
        window.client.wait()

    def test_an_unreachable_server_is_shown_and_then_fails_the_program(self):
        with socket.socket() as not_listening:
            not_listening.bind(("127.0.0.1", 0))
            window = self.open("--connect", f"127.0.0.1:{not_listening.getsockname()[1]}")
            window.until(card_shows(FAILURE), "that it is disconnected")
        window.tap("Escape")
        self.assertIn("127.0.0.1", self.expect_exit(window.client, 2).stderr)

    def test_a_replay_pauses_steps_and_seeks(self):
        server = self.server("--once", "--ticks", 240, "--tick-rate", 240, "--record", self.folder)
        self.expect_exit(self.bot(server))
        final_hash = self.expect_exit(server).event("finished")["hash"]
        window = self.open("--replay", self.replay().name, "--json")
        viewer = window.client
        viewer.event("playback", tick=240, hash=final_hash, paused=True)

        window.tap("Left")
        viewer.event("playback", tick=239, paused=True)
        window.mouse("click", 280 + 768 / 4, 704)
        viewer.event("playback", tick=60, paused=True)
        window.until(lambda shot: shot.at(440, 704) == ACCENT != shot.at(500, 704), "a quarter played")
        window.tap("Down")
        window.tap("space")
        viewer.event("playback", tick=60, paused=False, speed=0.5)
        viewer.event("playback", tick=240, hash=final_hash, speed=0.5)
        window.tap("Escape")
        self.expect_exit(viewer)

    def test_frames_are_paced_and_leak_nothing(self):
        tests = self.start("window_tests", "[display]", windows=self.win32, env=self.display)
        self.assertIn("All tests passed", self.expect_exit(tests).stdout)


class Sdl(Scenarios, WithWindows):
    pass


@needs_wine
class Win32(Scenarios, WithWindows):
    win32 = True
