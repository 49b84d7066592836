#!/usr/bin/env bash
# Usage: scripts/test.sh [CTEST OPTION...]
# Installs what is missing, builds for Linux and Windows, and runs the tests: the Windows ones under Wine.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window test windows

for preset in release mingw; do
    cmake --preset $preset --log-level=WARNING
    cmake --build build/$preset --parallel "$(nproc)"
done

export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
export INSTEP_WINDOWS_BIN=$PWD/build/mingw/bin
[[ -d $WINEPREFIX ]] || xvfb-run -a sh -c 'wineboot --init && wineserver --wait'

# The end-to-end tests mostly wait.
ctest --test-dir build/release --output-on-failure --parallel 3 "$@"
# Wine's services are started first. Otherwise they would keep the first test's output open until the last had ended.
xvfb-run -a sh -c 'wineboot >/dev/null 2>&1 && exec "$@"' sh ctest --test-dir build/mingw --output-on-failure --parallel 2 "$@"
