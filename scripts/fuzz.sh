#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS [NAME...]]
# Runs each fuzzer (server, client, channel, snapshot, objects, replay, state) for 20 s, or as told, under AddressSanitizer and
# UBSan. Corpora and failing inputs stay in build/fuzz. To repeat a failure: build/fuzz/bin/NAME_fuzzer FILE
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build clang
seconds=${1:-20}
names=("${@:2}")
((${#names[@]} > 0)) || names=(server client channel snapshot objects replay state)

cmake --preset fuzz --log-level=WARNING
cmake --build build/fuzz --parallel "$(nproc)" --target fuzzers

# shellcheck disable=SC2317  # xargs calls it.
fuzz() {
    local name=$2
    mkdir -p "build/fuzz/corpus/$name"
    if ! "build/fuzz/bin/${name}_fuzzer" -max_total_time="$1" -timeout=30 -malloc_limit_mb=512 \
        -artifact_prefix="build/fuzz/$name-" "build/fuzz/corpus/$name" 2>"build/fuzz/$name.log"; then
        tail -n 60 "build/fuzz/$name.log"
        return 1
    fi
    echo "$name: $(tail -n 1 "build/fuzz/$name.log")"
}
export -f fuzz
xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$@"' bash "$seconds" <<<"${names[*]}"
