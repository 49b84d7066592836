"""A bad link between two private hosts, with real kernel sockets on both ends. Needs Linux, root and iproute2.

Each host is a network namespace whose only route leads to the other, through this process.
"""

import fcntl
import heapq
import itertools
import json
import os
import random
import select
import socket
import struct
import subprocess
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass, fields
from pathlib import Path

SERVER_IP, CLIENT_IP = "10.77.0.1", "10.77.0.2"
TUNSETIFF = 0x400454CA
TUN_WITHOUT_HEADER = 0x1001
IPV4_PROTOCOL_AT = 9
IPV4_PORTS_AT = 20
GAME_PORT = 7777
BURST_SECONDS = 10
REORDERING_SECONDS = 0.05


@dataclass(frozen=True)
class Profile:
    """An `instep::LinkProfile`, as `instep-desync links --json` prints it."""

    round_trip_ms: float
    jitter_ms: float
    loss: float
    loss_burst: int
    upstream_burst_ms: float
    down_bits_per_second: float
    up_bits_per_second: float
    reordering: float
    duplicates: float
    blocks_datagrams: bool


def read_profiles(programs: Path) -> dict[str, Profile]:
    lines = subprocess.check_output([programs / "instep-desync", "links", "--json"], text=True).splitlines()
    names = [field.name for field in fields(Profile)]
    return {link["name"]: Profile(*(link[name] for name in names)) for link in map(json.loads, lines)}


@dataclass
class Direction:
    sink: int
    bits_per_second: float
    burst: float = 0
    drained_at: float = 0
    last_arrival: float = 0
    losses_to_come: int = 0
    wire_bytes: int = 0  # Of the game's packets: IP headers, acknowledgements and retransmissions included.


def ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True)


class Link(ExitStack):
    """A context manager. Leaving it ends the programs that it started and removes both hosts."""

    def __init__(self, profile: Profile, seed: int = 1) -> None:
        super().__init__()
        self.profile = profile
        self.is_cut = False
        self.server, self.client = f"isps{os.getpid()}", f"ispc{os.getpid()}"
        self._random = random.Random(seed)
        self._closing = threading.Event()
        with ExitStack() as undo_on_failure:
            undo_on_failure.push(self)
            server_device = self._make_host(self.server, SERVER_IP, CLIENT_IP)
            client_device = self._make_host(self.client, CLIENT_IP, SERVER_IP)
            undo_on_failure.pop_all()
        self.up = Direction(server_device, profile.up_bits_per_second, profile.upstream_burst_ms / 1000)
        self.down = Direction(client_device, profile.down_bits_per_second)
        relay = threading.Thread(target=self._relay, args=({client_device: self.up, server_device: self.down},))
        relay.start()
        self.callback(relay.join)
        self.callback(self._closing.set)

    def start(self, host: str, *command: object) -> "subprocess.Popen[str]":
        """Run a program on `self.server` or `self.client`, with its output piped."""
        words = ["ip", "netns", "exec", host, *map(str, command)]
        process = self.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, text=True))
        self.callback(process.kill)
        return process

    def _make_host(self, name: str, address: str, peer: str) -> int:
        """Return the far end of the host's one network device."""
        ip("netns", "add", name)
        self.callback(ip, "netns", "delete", name)
        device = os.open("/dev/net/tun", os.O_RDWR)
        self.callback(os.close, device)
        fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), TUN_WITHOUT_HEADER))
        ip("link", "set", name, "netns", name)
        ip("-n", name, "address", "add", f"{address}/32", "dev", name)
        ip("-n", name, "link", "set", name, "up")
        ip("-n", name, "link", "set", "lo", "up")
        # Congestion control decides how fast a loss is repaired. CUBIC is Linux's and Windows' default.
        ip("-n", name, "route", "add", peer, "dev", name, "congctl", "cubic")
        return device

    def _arrival(self, direction: Direction, size: int, now: float) -> float:
        direction.drained_at = max(direction.drained_at, now) + 8 * size / direction.bits_per_second
        delay = (self.profile.round_trip_ms / 2 + self.profile.jitter_ms * self._random.expovariate(1)) / 1000
        if now % (2 * BURST_SECONDS) >= BURST_SECONDS:
            delay += self._random.uniform(0, direction.burst)
        direction.last_arrival = max(direction.last_arrival, direction.drained_at + delay)
        return direction.last_arrival

    def _arrivals(self, direction: Direction, packet: bytes, now: float) -> list[float]:
        """One time for each copy of the packet that gets through."""
        chance, profile = self._random.random, self.profile
        is_game = packet[0] >> 4 == 4 and GAME_PORT in struct.unpack_from("!HH", packet, IPV4_PORTS_AT)
        is_datagram = is_game and packet[IPV4_PROTOCOL_AT] == socket.IPPROTO_UDP
        direction.wire_bytes += len(packet) if is_game else 0
        if self.is_cut or (is_datagram and profile.blocks_datagrams):
            return []
        if not direction.losses_to_come and chance() < profile.loss / profile.loss_burst:
            direction.losses_to_come = profile.loss_burst
        if direction.losses_to_come:
            direction.losses_to_come -= 1
            return []
        arrival = self._arrival(direction, len(packet), now)
        if is_datagram and chance() < profile.reordering:
            arrival += REORDERING_SECONDS
        return [arrival] * (2 if is_datagram and chance() < profile.duplicates else 1)

    def _relay(self, sources: dict[int, Direction]) -> None:
        started, order = time.monotonic(), itertools.count()
        in_flight: list[tuple[float, int, int, bytes]] = []
        while not self._closing.is_set():
            wait = max(0.0, started + in_flight[0][0] - time.monotonic()) if in_flight else 0.05
            for source in select.select(list(sources), [], [], wait)[0]:
                direction, packet = sources[source], os.read(source, 65536)
                for arrival in self._arrivals(direction, packet, time.monotonic() - started):
                    heapq.heappush(in_flight, (arrival, next(order), direction.sink, packet))
            while in_flight and started + in_flight[0][0] <= time.monotonic():
                _, _, sink, packet = heapq.heappop(in_flight)
                os.write(sink, packet)
