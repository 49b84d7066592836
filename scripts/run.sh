#!/usr/bin/env bash
# Usage: scripts/run.sh
# Installs what is missing, builds, and starts a server and three bots. With a display you play a round of Arena with
# them; without one they play for five seconds. Then it shows everyone's final hash, and verifies the replay.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window demo

cmake --preset release --log-level=WARNING
cmake --build build/release --parallel "$(nproc)" --target instep-server instep-client instep-desync

bin=build/release/bin
out=$(mktemp -d build/demo-XXXX)
players=(bot1 bot2 bot3)
length=(--ticks 300)
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    players+=(you)
    length=(--set rounds=1)
fi
trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT

$bin/instep-server --listen 127.0.0.1:0 --players ${#players[@]} "${length[@]}" --once --drain-seconds 0 \
    --record "$out" --reports "$out" --log-level warning --json >"$out/server.json" &
server=$!
until [[ -s $out/server.json ]]; do
    kill -0 $server
    sleep 0.1
done
port=$(jq 'select(.event == "listening").port' "$out/server.json")

play() {
    local name=$1
    shift
    exec $bin/instep-client --connect "127.0.0.1:$port" --name "$name" --json "$@" >"$out/$name.json"
}

programs=("$server")
for bot in 1 2 3; do
    play "bot$bot" --headless --bot $bot &
    programs+=($!)
done
if [[ ${players[-1]} == you ]]; then
    echo "WASD moves, the mouse aims and fires, Shift dashes, F3 shows the overlay and Escape leaves."
    (play you)
    kill $server 2>/dev/null || true # If you left early, the match ends for the bots too, a few ticks later.
fi
for program in "${programs[@]}"; do wait "$program"; done
$bin/instep-desync verify "$out" --json >"$out/replay.json"

echo
for name in server "${players[@]}" replay; do
    printf '%-7s %s\n' "$name" "$(jq -r 'select(.event == "finished") | "tick \(.tick)  hash \(.hash)"' "$out/$name.json")"
done
echo
echo "Verified" "$out"/*.replay
