"""Measurements of the real programs over a `Link`. Both hosts read one clock, so the true offset is known."""

import json
import queue
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from link import CLIENT_IP, GAME_PORT, SERVER_IP, Link, Profile, read_profiles

TICK_RATE = 60
SETTLING_SECONDS = 30
PATIENCE_SECONDS = 60

Event = dict[str, Any]


@dataclass(frozen=True)
class Figures:
    """One client's match. Rates are in bytes a second, up and then down."""

    clock_p99_ms: float
    late_share: float
    slack_ticks: float
    late_turn_share: float
    wire: tuple[float, float] | None = None
    chrony_p99_ms: float | None = None

    @staticmethod
    def of_client(client: Event, clock_p99_ms: float) -> "Figures":
        return Figures(
            clock_p99_ms=clock_p99_ms,
            late_share=client["late_inputs"] / client["inputs"],
            slack_ticks=client["slack_ms"] * TICK_RATE / 1000,
            late_turn_share=client["late_turns"] / client["turns"],
        )


class Program:
    """One of Instep's programs on one of the link's hosts. Its events get the time of their arrival, as "seen"."""

    def __init__(self, link: Link, host: str, path: Path, *arguments: object) -> None:
        self.history: list[Event] = []
        self._unread: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._process = link.start(host, path, "--json", *arguments)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self.history.append({**json.loads(line), "seen": time.monotonic()})
            self._unread.put(self.history[-1])

    def next(self, name: str) -> Event:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (event := self._unread.get(timeout=max(0, deadline - time.monotonic())))["event"] != name:
            pass
        return event

    def stats(self) -> list[Event]:
        return [event for event in self.history if event["event"] == "stats"]


def start_server(link: Link, programs: Path, *arguments: object) -> Program:
    listening = ("--listen", f"{SERVER_IP}:{GAME_PORT}", "--log-level", "error", "--reports", "")
    server = Program(link, link.server, programs / "instep-server", *listening, *arguments)
    server.next("listening")
    return server


def start_bot(link: Link, host: str, programs: Path, *arguments: object) -> Program:
    bot = ("--connect", SERVER_IP, "--headless", "--bot", 1)
    return Program(link, host, programs / "instep-client", *bot, *arguments)


def p99(errors: list[float]) -> float:
    return statistics.quantiles([abs(error) for error in errors], n=100, method="inclusive")[-1]


def start_chrony(link: Link, folder: Path) -> None:
    """With -x neither daemon touches the system's clock: the client only keeps count of its estimate."""
    scratch = link.enter_context(tempfile.TemporaryDirectory())
    roles = {
        link.server: ("local stratum 1", f"allow {CLIENT_IP}"),
        link.client: (f"server {SERVER_IP} iburst minpoll -6 maxpoll -6",),  # As often as it is willing to ask.
    }
    for host, directives in roles.items():
        private = (f"pidfile {scratch}/{host}", "bindcmdaddress /")
        link.start(host, folder / "sbin/chronyd", "-x", "-d", "-L", 2, "-u", "root", *private, *directives)


def chrony_error_ms(link: Link, folder: Path) -> float:
    command = ["ip", "netns", "exec", link.client, str(folder / "bin/chronyc"), "-c", "-h", "127.0.0.1", "tracking"]
    _, _, stratum, _, offset, *_ = subprocess.check_output(command, text=True).split(",")
    if stratum == "0":
        raise RuntimeError("chrony has not synchronised")
    return float(offset) * 1000


def play(programs: Path, profile: Profile, seconds: int, chrony: Path | None, options: tuple[str, ...]) -> Figures:
    """A bot plays for this long, with chrony measuring the same link meanwhile."""
    with Link(profile) as link:
        server = start_server(link, programs)
        if chrony:
            start_chrony(link, chrony)
        bot = start_bot(link, link.client, programs, *options)
        chrony_errors = []
        for second in range(seconds):
            last = bot.next("stats")
            if chrony and second >= SETTLING_SECONDS:
                chrony_errors.append(chrony_error_ms(link, chrony))

    def epoch_ms(event: Event) -> float:
        return float(event["clock_ns"] - event["match_ns"]) / 1e6

    errors = [epoch_ms(server.stats()[-1]) - epoch_ms(event) for event in bot.stats()[SETTLING_SECONDS:]]
    played = last["match_ns"] / 1e9
    return replace(
        Figures.of_client(last, p99(errors)),
        wire=(link.up.wire_bytes / played, link.down.wire_bytes / played),
        chrony_p99_ms=p99(chrony_errors) if chrony else None,
    )


def play_enet(programs: Path, profile: Profile, seconds: int) -> tuple[float, float]:
    """The shares of ENet's reliable packets that are late, up and then down."""
    with Link(profile) as link:
        ends = [
            link.start(host, programs / "enet-link", role, SERVER_IP, seconds)
            for host, role in ((link.server, "serve"), (link.client, "join"))
        ]
        up, down = (float(end.communicate(timeout=seconds + PATIENCE_SECONDS)[0]) for end in ends)
    return up, down


def join_seconds(programs: Path) -> list[float]:
    """From starting a client until it has confirmed its first tick, in an Arena of 10,000 monsters."""
    with Link(read_profiles(programs)["broadband"]) as link:
        start_server(link, programs, "--set", "monsters=10000")
        resident = start_bot(link, link.server, programs)
        while resident.next("stats")["tick"] < 10 * TICK_RATE:
            pass
        times = []
        for _ in range(10):
            started = time.monotonic()
            times.append(start_bot(link, link.client, programs, "--ticks", 1).next("finished")["seen"] - started)
    return times


def reconnect_seconds(programs: Path) -> list[float]:
    """From the link's return until the server has the player back, after cuts that outlast the old connection."""
    with Link(read_profiles(programs)["broadband"]) as link:
        server = start_server(link, programs)
        bot = start_bot(link, link.client, programs)
        bot.next("stats")
        times = []
        for cut in range(10):
            link.is_cut = True
            server.next("disconnected")
            time.sleep(0.17 * cut)  # Spreads the returns over the client's cycle of attempts.
            link.is_cut, returned = False, time.monotonic()
            times.append(server.next("reconnected")["seen"] - returned)
            time.sleep(1)
    return times
