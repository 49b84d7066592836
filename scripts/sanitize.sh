#!/usr/bin/env bash
# Usage: scripts/sanitize.sh
# Runs the unit tests and the server's fault tests under AddressSanitizer and UBSan, and the threaded server and
# client under ThreadSanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window test clang

export UBSAN_OPTIONS=print_stacktrace=1
cmake --preset sanitize --log-level=WARNING
cmake --build build/sanitize --parallel "$(nproc)"
ctest --test-dir build/sanitize --output-on-failure --parallel 2 --label-regex unit
ctest --test-dir build/sanitize --output-on-failure --tests-regex e2e_server_faults

cmake --preset threads --log-level=WARNING
cmake --build build/threads --parallel "$(nproc)" --target host_tests connect_tests
# ThreadSanitizer may not start where a newer kernel randomises addresses widely. Docker's default seccomp
# profile forbids turning that off, and the tests then run as they are.
launcher=(setarch --addr-no-randomize)
"${launcher[@]}" true 2>/dev/null || launcher=()
for tests in host connect; do
    TSAN_OPTIONS=halt_on_error=1 "${launcher[@]}" build/threads/bin/${tests}_tests
done
