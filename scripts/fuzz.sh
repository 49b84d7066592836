#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS [NAME...]]
# Runs each fuzzer (server, client, snapshot, objects, replay) for 20 s, or as told, under AddressSanitizer and UBSan.
# Corpora and failing inputs stay in build/fuzz. To repeat a failure: build/fuzz/bin/NAME_fuzzer FILE
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build fuzz
seconds=${1:-20}
names=("${@:2}")
((${#names[@]} > 0)) || names=(server client snapshot objects replay)

cmake --preset fuzz --log-level=WARNING
cmake --build build/fuzz --parallel "$(nproc)" --target fuzzers

for name in "${names[@]}"; do
    mkdir -p "build/fuzz/corpus/$name"
    if ! "build/fuzz/bin/${name}_fuzzer" -max_total_time="$seconds" -timeout=30 -malloc_limit_mb=512 \
        -artifact_prefix="build/fuzz/$name-" "build/fuzz/corpus/$name" 2>"build/fuzz/$name.log"; then
        tail -n 60 "build/fuzz/$name.log"
        exit 1
    fi
    echo "$name: $(tail -n 1 "build/fuzz/$name.log")"
done
