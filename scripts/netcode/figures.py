#!/usr/bin/env python3
"""Print the tables of docs/netcode.md: every link profile, on the virtual network and over real sockets.

Run it as root on Linux, after `scripts/bench.sh --quick`. Its traffic stays between network namespaces that it makes.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, wait
from pathlib import Path

import trials
from link import read_profiles
from trials import Figures

ROOT = Path(__file__).resolve().parents[2]
COLUMNS = ("Link", "Network", "Clock p99, ms", "chrony p99, ms", "Late inputs", "Slack, ticks", "Late turns", "Wire, B/s")


def play_virtually(programs: Path, profile: str, seconds: int) -> Figures:
    match = f"--clients 1 --ticks {seconds * trials.TICK_RATE} --seed 1 --link {profile}"
    output = subprocess.check_output([programs / "instep-desync", "run", "--json", *match.split()], text=True)
    (client,) = (event for event in map(json.loads, output.splitlines()) if event["event"] == "client")
    return Figures.of_client(client, client["clock_error_p99_ms"])


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_figures(profile: str, network: str, figures: Figures) -> None:
    def rates(pair: tuple[float, float] | None) -> str:
        return f"{pair[0]:,.0f} / {pair[1]:,.0f}" if pair else ""

    chrony = "" if figures.chrony_p99_ms is None else f"{figures.chrony_p99_ms:.3f}"
    timing = (f"{figures.clock_p99_ms:.3f}", chrony, f"{figures.late_share:.1%}", f"{figures.slack_ticks:.2f}")
    print_row(f"`{profile}`", network, *timing, f"{figures.late_turn_share:.1%}", rates(figures.wire))


def print_times(what: str, seconds: list[float]) -> None:
    print(f"{what}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s of {len(seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/release/bin", help="default: build/release/bin")
    parser.add_argument("--seconds", type=int, default=200, help="length of each real match (200)")
    parser.add_argument("--chrony", type=Path, metavar="PREFIX", help="compare with PREFIX/sbin/chronyd")
    args = parser.parse_args()
    if args.seconds < 2 * trials.SETTLING_SECONDS:
        parser.error(f"--seconds must be at least {2 * trials.SETTLING_SECONDS}")
    if os.geteuid() != 0:
        sys.exit("figures.py: making network namespaces needs root")

    profiles = read_profiles(args.programs)
    lossy = [name for name, link in profiles.items() if link.loss >= 0.02 and not link.blocks_datagrams]
    # Each trial is a process, since a link's relay must not wait for another's turn at the interpreter.
    with tempfile.TemporaryDirectory() as seats, ProcessPoolExecutor(len(profiles), max_tasks_per_child=1) as pool:
        os.environ["XDG_STATE_HOME"] = seats
        os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(1))  # Other work on this machine is no part of the link.
        real = {name: pool.submit(trials.play, args.programs, link, args.seconds, args.chrony, ()) for name, link in profiles.items()}
        one_lane = {name: pool.submit(trials.play, args.programs, profiles[name], args.seconds, None, ("--one-lane",)) for name in lossy}
        enet = {name: pool.submit(trials.play_enet, args.programs, profiles[name], args.seconds) for name in lossy}
        wait([*real.values(), *one_lane.values()])
        wait(enet.values())
        reconnect = pool.submit(trials.reconnect_seconds, args.programs)
        join = pool.submit(trials.join_seconds, args.programs)

        print_row(*COLUMNS)
        print_row("---", "---", *["--:"] * (len(COLUMNS) - 2))
        for name in profiles:
            print_figures(name, "virtual", play_virtually(args.programs, name, 3600))
            print_figures(name, "real", real[name].result())
            if name in lossy:
                print_figures(name, "real, `--one-lane`", one_lane[name].result())
                up, down = enet[name].result()
                print_row(f"`{name}`", "real, ENet", "", "", f"{up:.1%}", "1.30", f"{down:.1%}", "")
        print()
        print_times("Joining 10,000 objects on broadband", join.result())
        print_times("Reconnecting on broadband", reconnect.result())


if __name__ == "__main__":
    main()
