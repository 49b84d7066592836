"""A server with a state folder and an admin API, which a test can start again on the same ports."""

import json
import socket
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from harness import BIN, EndToEnd, Event, Process, Server

TOKEN = {"INSTEP_ADMIN_TOKEN": "a token for the tests"}


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


class Operated(EndToEnd):
    program = ["realm", "server"]

    def setUp(self) -> None:
        super().setUp()
        self.address, self.admin_address = free_address(), free_address()

    def launch(self, *args: object, state: Sequence[str] = ("--state", "state")) -> Server:
        name, *mode = self.program
        options = ["--listen", self.address, "--admin", self.admin_address, *state, "--record", "replays", "--json"]
        server = Server([BIN / name, *mode, *options, *args], TOKEN, self.folder)
        self.addCleanup(self._finish, server)
        server.event("listening")
        return server

    def start_admin(self, *args: object, env: Mapping[str, str] = TOKEN) -> Process:
        return self.start(self.program[0], *self.program[1:], "admin", "--admin", self.admin_address, *args, env=env)

    def admin(self, *args: object) -> Any:
        return json.loads(self.expect_exit(self.start_admin(*args)).stdout)

    def admin_error(self, *args: object, env: Mapping[str, str] = TOKEN) -> str:
        return self.expect_exit(self.start_admin(*args, env=env), 2).stderr

    def join(self, server: Server, match: str, name: str) -> Process:
        """Starts a client of the game Realm, and waits until it has joined."""
        before = len(server.events("joined", match=match, name=name))
        client = self.start("realm", "client", self.address, match, name)
        server.event("joined", lambda _: len(server.events("joined", match=match, name=name)) > before)
        return client

    def replays(self, match: str = "") -> list[Path]:
        return sorted((self.folder / "replays").glob(f"*-{match}*.replay"))

    def results(self) -> list[Event]:
        return [json.loads(line) for line in (self.folder / "state/results.jsonl").read_text().splitlines()]
