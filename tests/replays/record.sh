#!/usr/bin/env bash
# Usage: tests/replays/record.sh [TOOL]
# Records these replays afresh, with bots. After a small change to the rules, `instep-desync rerecord tests/replays` is
# better: it keeps the inputs and says what changed. Use this when old inputs no longer reach everything in the game.
set -euo pipefail
cd "$(dirname "$0")/../.."
tool=${1:-build/release/bin/instep-desync}

record() {
    local file=tests/replays/$1.replay
    shift
    rm -f "$file"
    "$tool" record "$file" "$@"
}

record round --seed 1 --players 6 --ticks 14400 --keyframes 900
record gallery --seed 2 --players 2 --ticks 300 --set gallery=true
record mouse-144hz --seed 3 --players 4 --ticks 2880 --tick-rate 144 --set bots_use_mouse=true --set monsters=60
record full-house-30hz --seed 4294967297 --players 64 --ticks 400 --tick-rate 30 --set monsters=200
record swarm --seed 5 --players 8 --ticks 360 --set monsters=10000
