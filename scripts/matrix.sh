#!/usr/bin/env bash
# Usage: scripts/matrix.sh [PLATFORM...]
# Shows that tests/replays gives the same hash on every tick, and the maths the same digest, on each platform or
# just on those named:
#   unoptimised  fast-math  clang  mingw  aarch64  s390x  i686
# With none named, it also shows that the games in tests/desync/broken whose faults need a second platform are caught.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window windows matrix

jobs=${JOBS:-$(nproc)}
platforms=("$@")
(($# > 0)) || platforms=(unoptimised fast-math clang mingw aarch64 s390x i686)
export WINEPREFIX=${WINEPREFIX:-$PWD/build/wine} WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

# Sets the compiler, its flags, the system and the program that runs what it builds.
describe() {
    system=Linux flags='-O2 -static' launcher=''
    case $1 in
        unoptimised) compiler=g++ flags=-O0 ;;
        fast-math) compiler=g++ flags='-O3 -march=native -ffast-math' ;;
        clang) compiler=clang++-22 flags='-O2 -stdlib=libc++' ;;
        mingw) compiler=x86_64-w64-mingw32-g++-posix system=Windows launcher=wine ;;
        aarch64) compiler=aarch64-linux-gnu-g++ launcher=qemu-aarch64 ;;
        s390x) compiler=s390x-linux-gnu-g++ launcher=qemu-s390x ;;
        i686) compiler=i686-linux-gnu-g++ launcher=qemu-i386 ;;
        *)
            echo "matrix: there is no platform \"$1\"" >&2
            exit 2
            ;;
    esac
}

# Usage: build PLATFORM PROGRAM. Sets `command` to what runs it.
build() {
    describe "$1"
    local folder=build/matrix/$1
    echo "Building $2 for $1"
    cmake -S tests/matrix -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME="$system" \
        -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_FLAGS="$flags" -DBUILD_NAME="$1, $compiler $flags" >/dev/null
    cmake --build "$folder" --parallel "$jobs" --target "$2" -- --quiet
    command="$launcher $folder/$2"
    [[ $system != Windows ]] || command+=.exe
}

if [[ ${platforms[*]} == *mingw* ]]; then
    [[ -d $WINEPREFIX ]] || xvfb-run -a sh -c 'wineboot --init && wineserver --wait'
fi

against=()
for platform in "${platforms[@]}"; do
    build "$platform" maths-verifier
    $command
    build "$platform" arena-verifier
    against+=(--against "$command")
done

cmake --preset release --log-level=WARNING >/dev/null
cmake --build build/release --parallel "$jobs" --target instep-desync -- --quiet
build/release/bin/instep-desync verify tests/replays --jobs "$jobs" "${against[@]}"

if (($# == 0)); then
    for platform in clang mingw aarch64; do
        build $platform broken-verifier
        export "INSTEP_${platform^^}_GAMES=$command"
    done
    cmake --build build/release --parallel "$jobs" --target broken_tests -- --quiet
    build/release/bin/broken_tests '[platforms]'
fi
