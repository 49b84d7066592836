#!/usr/bin/env bash
# Usage: scripts/check_builds.sh
# Builds as other machines do: for Windows with no library installed, and the release preset with clang.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window windows builds

# Stands in for the downloads: Debian's source packages, which have the same layout as their upstream repositories.
sources=$PWD/build/sources
unpacked=()
# Usage: use NAME [SOURCE_PACKAGE]
use() { unpacked+=("-DFETCHCONTENT_SOURCE_DIR_INSTEP_${1^^}=$sources/${2:-$1}"); }

# Usage: from_files NAME FOLDER FILE...  For a library whose installed files are the very ones that a download has.
from_files() {
    mkdir -p "$sources/$1/$2"
    cp -r "${@:3}" "$sources/$1/$2"
    use "$1"
}

use asio
use cereal libcereal
use cli11
use fmt fmtlib
use json nlohmann-json3
use stb libstb
use toml tomlplusplus
use xxhash
use zlib
from_files simde . /usr/include/simde
from_files utf8 source /usr/include/utf8cpp/*
# Upstream generates llhttp's C sources, and only Debian 12 ships the result. Elsewhere they are downloaded.
if [[ -d /usr/share/llhttp ]]; then
    from_files llhttp src /usr/share/llhttp/*.c
    from_files llhttp include /usr/share/include/llhttp/llhttp.h
fi

# A cross compiler sees none of this machine's headers, and CMake is told not to look at them either.
hidden='/include;/usr/include;/usr/include/stb;/usr/include/utf8cpp;/usr/share/llhttp'
cmake --preset mingw -B build/downloaded --log-level=WARNING -DINSTEP_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_IGNORE_PATH="$hidden" -DCMAKE_CXX_FLAGS=-Wa,-mbig-obj "${unpacked[@]}"
if grep -E '^INSTEP_\w+_(INCLUDE|SOURCE)_DIR:' build/downloaded/CMakeCache.txt | grep -v NOTFOUND; then
    echo "check_builds: those libraries were found installed, so their downloads were not tried" >&2
    exit 1
fi
cmake --build build/downloaded --parallel "$(nproc)"
export WINEPREFIX=${WINEPREFIX:-$PWD/build/wine} WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
[[ -d $WINEPREFIX ]] || xvfb-run -a sh -c 'wineboot --init && wineserver --wait'
wine build/downloaded/bin/instep-desync.exe verify tests/replays/gallery.replay

# scripts/sanitize.sh builds and runs the unit tests with Clang.
cmake --preset clang --log-level=WARNING -DINSTEP_BUILD_TESTS=OFF
cmake --build build/clang --parallel "$(nproc)"
build/clang/bin/instep-desync verify tests/replays
build/clang/bin/instep-desync run --link poor
