"""Runs the real programs for the end-to-end tests.

INSTEP_BIN names the folder of programs (default: build/release/bin), and INSTEP_WINDOWS_BIN that of the Windows build;
without it, tests that need Wine are skipped. To run one file: `cd tests/e2e && python3 -m unittest test_server`.
"""

import json
import os
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, Optional, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("INSTEP_BIN", ROOT / "build/release/bin")).resolve()
WINDOWS_BIN = Path(os.environ["INSTEP_WINDOWS_BIN"]).resolve() if os.environ.get("INSTEP_WINDOWS_BIN") else None

# Seconds. Only a failing test waits this long, so it can allow for a loaded machine.
PATIENCE = 90.0

Event = dict[str, Any]
T = TypeVar("T")

needs_wine = unittest.skipIf(WINDOWS_BIN is None, "INSTEP_WINDOWS_BIN is not set")


def wait_until(probe: Callable[[], Optional[T]], what: str, patience: float = PATIENCE) -> T:
    """Returns the first true value of `probe`."""
    deadline = time.monotonic() + patience
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {patience:.0f} s for {what}")
        time.sleep(0.02)
    return value


class Process:
    """A running program, whose output is collected as it comes."""

    def __init__(self, command: Sequence[object], env: Optional[Mapping[str, str]] = None, cwd: Optional[Path] = None):
        self.command = [str(word) for word in command]
        self.output: list[str] = []
        self.errors: list[str] = []
        self.popen = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **({"XDG_STATE_HOME": str(cwd / ".state")} if cwd else {}), **(env or {})},
            cwd=cwd,
            encoding="utf-8",
            errors="replace",
        )
        self._readers = [
            threading.Thread(target=self._collect, args=pair, daemon=True)
            for pair in ((self.popen.stdout, self.output), (self.popen.stderr, self.errors))
        ]
        for reader in self._readers:
            reader.start()

    @staticmethod
    def _collect(stream: IO[str], lines: list[str]) -> None:
        with stream:
            for line in stream:
                lines.append(line.rstrip("\n"))

    @property
    def stdout(self) -> str:
        return "\n".join(self.output)

    @property
    def stderr(self) -> str:
        return "\n".join(self.errors)

    def events(self, name: str, /, **fields: object) -> list[Event]:
        """The --json events so far that have this name and these fields."""
        wanted = dict(fields, event=name).items()
        return [event for event in map(json.loads, list(self.output)) if wanted <= event.items()]

    def event(self, name: str, where: Callable[[Event], bool] = lambda _: True, /, **fields: object) -> Event:
        """Waits for the first such event."""
        return self._wait_for(
            lambda: next((event for event in self.events(name, **fields) if where(event)), None), f"{name} {fields}"
        )

    def logged(self, text: str) -> str:
        """Waits for a line of standard error that contains `text`."""
        return self._wait_for(lambda: next((line for line in self.errors if text in line), None), repr(text))

    def _wait_for(self, probe: Callable[[], Optional[T]], what: str) -> T:
        try:
            wait_until(lambda: probe() or not any(reader.is_alive() for reader in self._readers), what)
        except AssertionError:
            pass
        if (value := probe()) is None:
            raise AssertionError(f"no {what} from {self}")
        return value

    def wait(self) -> int:
        """Waits for the exit status and the last of the output."""
        try:
            status = self.popen.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"no exit from {self}") from None
        for reader in self._readers:
            reader.join(timeout=5)  # Wine's helpers can inherit the pipes and outlive the program.
        return status

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()

    def __str__(self) -> str:
        return "\n".join([f"{' '.join(self.command)} (status {self.popen.poll()})", *self.output[-10:], *self.errors[-40:]])


class Server(Process):
    """A server that is ready for clients."""

    @property
    def port(self) -> int:
        return int(self.event("listening")["port"])

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"


def command_for(program: str, windows: bool) -> tuple[list[object], dict[str, str]]:
    """The start of a command line, and the environment that it needs."""
    if not windows:
        return [BIN / program], {}
    assert WINDOWS_BIN is not None
    wine = {
        "WINEPREFIX": os.environ.get("WINEPREFIX", str(ROOT / "build/wine")),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "LC_ALL": "C.UTF-8",
    }
    return ["wine", WINDOWS_BIN / f"{program}.exe"], wine


class EndToEnd(unittest.TestCase):
    """Gives each test a scratch `folder`, where its programs run, and kills those that it leaves running."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="instep-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def _finish(self, process: Process) -> None:
        process.kill()
        self.assertNotRegex(process.stderr, r"Sanitizer|runtime error:", str(process))

    def start(self, program: str, *args: object, windows: bool = False, env: Optional[Mapping[str, str]] = None) -> Process:
        command, needed = command_for(program, windows)
        process = Process([*command, *args], {**needed, **(env or {})}, self.folder)
        self.addCleanup(self._finish, process)
        return process

    def finish(self, program: str, *args: object, status: int = 0, windows: bool = False) -> Process:
        """Runs a program to its end."""
        return self.expect_exit(self.start(program, *args, windows=windows), status)

    def expect_exit(self, process: Process, status: int = 0) -> Process:
        self.assertEqual(process.wait(), status, str(process))
        return process

    def server(
        self, *args: object, program: str = "instep-server", windows: bool = False, env: Optional[Mapping[str, str]] = None
    ) -> Server:
        """Starts a server on a free loopback port, with --json."""
        command, needed = command_for(program, windows)
        listen = [] if "--listen" in args else ["--listen", "127.0.0.1:0"]
        server = Server([*command, *listen, "--json", *args], {**needed, **(env or {})}, self.folder)
        self.addCleanup(self._finish, server)
        server.event("listening")
        return server

    def bot(self, server: Server, *args: object, seed: int = 1, env: Optional[Mapping[str, str]] = None) -> Process:
        """Starts a headless client, with --json."""
        return self.start("instep-client", "--connect", server.address, "--headless", "--bot", seed, "--json", *args, env=env)

    def virtual_display(self) -> dict[str, str]:
        """Starts an Xvfb for this test, and returns the environment that selects it."""
        xvfb = Process(["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"])
        self.addCleanup(xvfb.popen.wait)
        self.addCleanup(xvfb.popen.terminate)
        return {"DISPLAY": ":" + wait_until(lambda: xvfb.stdout, "Xvfb")}
