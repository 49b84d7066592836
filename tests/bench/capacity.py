"""Loads one instep-server with Arena bots over loopback, and reports how late its turns were and what it used."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import BIN, Process, Server, wait_until
from raw_peer import metrics

LATENESS = "instep_tick_lateness_seconds"
# With eight bots, a mean of over 200 live objects.
SWARM = ["--set", "monsters=144"]
RESTARTS = 5


def memory_mb(server: Server, field: str) -> float:
    lines = Path(f"/proc/{server.popen.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def measure(server: Server, clients: int, seconds: int) -> None:
    wait_until(lambda: metrics(server)["instep_clients"] >= clients, "every client to join")
    time.sleep(2)
    before = metrics(server)
    time.sleep(seconds)
    during = {name: value - before[name] for name, value in metrics(server).items()}
    turns = during[f"{LATENESS}_count"]
    print(f"{before['instep_clients']:.0f} clients in {before['instep_matches']:.0f} matches, {turns / seconds:.0f} turns a second")
    for limit in ("0.0005", "0.001", "0.002", "0.004", "0.016"):
        share = during[f'{LATENESS}_bucket{{le="{limit}"}}'] / turns
        print(f"  written within {float(limit) * 1000:4g} ms of due: {share:7.2%}")
    print(f"  CPU: {during['process_cpu_seconds_total'] / seconds:.0%} of a core")
    print(f"  peak memory: {memory_mb(server, 'VmHWM'):.0f} MB")


def soak(server: Server, seconds: int) -> None:
    for tenth in range(1, 11):
        time.sleep(seconds / 10)
        now = metrics(server)
        descriptors = len(os.listdir(f"/proc/{server.popen.pid}/fd"))
        print(
            f"{tenth * seconds // 10:5} s  {memory_mb(server, 'VmRSS'):5.1f} MB  {descriptors} descriptors  "
            f"{now['instep_matches']:.0f} matches of {now['instep_matches_started_total']:.0f} so far",
            flush=True,
        )


def restart(server: Server, folder: Path, clients: int, seconds: int) -> None:
    wait_until(lambda: metrics(server)["instep_clients"] >= clients, "every client to join")
    matches = metrics(server)["instep_matches"]
    command = list(server.command)
    command[command.index("--listen") + 1] = server.address
    try:
        for _ in range(RESTARTS):
            time.sleep(seconds / (RESTARTS + 1))
            server.kill()
            began = time.monotonic()
            server = Server(command, cwd=folder)
            for event, count in (("recovered", matches), ("resumed", matches), ("reconnected", clients)):
                wait_until(lambda: sum(f'"{event}"' in line for line in server.output) >= count, event)
                print(f"{count:.0f} {event} after {time.monotonic() - began:.2f} s", end=".  ")
            print(flush=True)
        wait_until(lambda: metrics(server)["instep_matches"] == 0, "the load to end")
    finally:
        server.kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the server.")
    parser.add_argument("--clients", type=int, default=1000)
    parser.add_argument("--per-match", type=int, default=8)
    parser.add_argument("--spectators", type=int, default=0, help="in each match")
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--threads", type=int, default=1, help="the server is pinned to this many cores")
    parser.add_argument("--soak", action="store_true", help="keep clients joining and dropping, and follow memory")
    parser.add_argument("--restart", action="store_true", help="kill the server, and time its recovery")
    options, for_server = parser.parse_known_args()
    for_server += ["--state", "state"] if options.restart else []
    cores = sorted(os.sched_getaffinity(0))

    def pinned(to: list[int]) -> list[object]:
        return ["taskset", "--cpu-list", ",".join(map(str, to or cores))]

    with tempfile.TemporaryDirectory() as folder:
        ports = ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--json"]
        limits = ["--threads", options.threads, "--max-load-percent", 100, "--max-matches", 10_000, *SWARM]
        command = [*pinned(cores[: options.threads]), BIN / "instep-server", *ports, *limits, *for_server]
        server = Server(command, cwd=Path(folder))
        try:
            crowd = ["--clients", options.clients, "--per-match", options.per_match, "--seconds", options.seconds + 6]
            crowd += ["--spectators", options.spectators]
            churn = ["--stay-seconds", 10] if options.soak else []
            crowd += ["--reconnect"] if options.restart else []
            command = [*pinned(cores[options.threads :]), BIN / "instep-desync", "load", *crowd, *churn]
            load = Process([*command, "--connect", server.address])
            if options.soak:
                soak(server, options.seconds)
            elif options.restart:
                restart(server, Path(folder), options.clients, options.seconds)
            else:
                measure(server, options.clients, options.seconds)
            status = load.wait()
            print(load.stdout, load.stderr)
            return status
        finally:
            server.kill()


if __name__ == "__main__":
    sys.exit(main())
