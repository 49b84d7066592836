#!/usr/bin/env bash
# Usage: scripts/check_packages.sh
# Makes the packages in build/*/packages, then uses them as a stranger would, in a folder outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window test windows package
scripts/engines.sh

for preset in release mingw; do
    cmake --preset $preset --log-level=WARNING
    cmake --build build/$preset --parallel "$(nproc)" --target instep-packaged
    rm -rf build/$preset/packages
    cpack --config build/$preset/CPackConfig.cmake
done

cd tests/e2e
INSTEP_WINDOWS_BIN=../../build/mingw/bin PYTHONPATH=. exec python3 -B -m unittest discover --verbose packages
