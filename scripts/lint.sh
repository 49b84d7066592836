#!/usr/bin/env bash
# Usage: scripts/lint.sh [--fix] [FILE|FOLDER...]
# Checks layout, C++, shell and Python: in the whole repository, or just where given. --fix corrects the layout first.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup build window test windows bench clang lint
scripts/engines.sh

format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
    format=(-i)
    shift
fi
files=$(git ls-files --cached --others --exclude-standard -- "$@")

# Prints the files whose names match an extended regular expression.
matching() {
    grep -E "$1" <<<"$files" || true
}

# tidy SOURCES PRESET [COMPILER OPTION...]
# A source that the build does not compile, such as an example's, takes the flags of the most similar one that it does.
tidy() {
    local options=(-Wno-error -Wno-unknown-warning-option -fno-caret-diagnostics "${@:3}")
    local folder=build/lint/$2
    [[ -n $1 ]] || return 0
    if [[ $2 == clang ]]; then
        # Precompiled headers halve the time, but clang-tidy reads only Clang's own.
        cmake --preset "$2" -B "$folder" -DCMAKE_BUILD_TYPE=Debug --log-level=WARNING >/dev/null &&
            cmake --build "$folder" --target instep_standard_headers instep_test_headers >/dev/null || return
    else
        cmake --preset "$2" -B "$folder" -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON --log-level=WARNING >/dev/null || return
    fi
    xargs -n 1 -P "${JOBS:-$(nproc)}" clang-tidy-22 -p "$folder" --quiet "${options[@]/#/--extra-arg=}" <<<"$1"
}

every_library=()
for folder in */include */*/include */src tests; do every_library+=("-I$PWD/$folder"); done
every_library+=(-isystem/usr/include/libretro-common "-idirafter$PWD/build/engines/include")
# clang-tidy must read the same standard library as the Clang that precompiled it.
as_clang=("--gcc-install-dir=$(dirname "$(clang++-22 -print-libgcc-file-name)")")
mingw_headers=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
as_mingw=(-nostdinc++ "-isystem$mingw_headers" "-isystem$mingw_headers/x86_64-w64-mingw32")
windows_only='/win32/|/win32_system\.cpp$|_windows\.cpp$'

failed=0
matching '\.(cpp|hpp)$' | xargs -r clang-format-22 "${format[@]}" || failed=1
matching '\.(cpp|hpp)$' | { grep -v '^tests/desync/broken/' || true; } | xargs -r scripts/lint_draws.py || failed=1
matching '\.sh$|^scripts/setup$|^\.ci/run$' | xargs -r shellcheck -x || failed=1
matching '\.py$' | { grep -v '/test_' || true; } | MYPYPATH=tests/e2e xargs -r mypy --strict --no-error-summary || failed=1
tidy "$(matching '\.cpp$' | grep -vE "$windows_only")" clang "${every_library[@]}" "${as_clang[@]}" || failed=1
tidy "$(matching '\.cpp$' | grep -E "$windows_only")" mingw "${as_mingw[@]}" || failed=1
exit $failed
