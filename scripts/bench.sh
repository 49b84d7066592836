#!/usr/bin/env bash
# Usage: scripts/bench.sh [--quick] [SUITE...]
# Installs what is missing, builds the benchmarks, and prints ours, each baseline and their ratio as a Markdown table.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window bench >&2

cmake --preset release --log-level=WARNING >&2
cmake --build build/release --target instep-bench --parallel "$(nproc)" >&2
exec build/release/bin/instep-bench "$@"
