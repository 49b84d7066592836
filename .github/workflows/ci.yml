name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container:
      image: gcc:16
      options: --security-opt seccomp=unconfined # So that ThreadSanitizer can turn off address randomisation.
    timeout-minutes: 240
    steps:
      - uses: lukka/get-cmake@latest
        with: {cmakeVersion: "~4.4"}
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install micromamba, for the libraries of examples/tumble
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: bash .ci/run
        env: {CI_MINUTES: 1000}
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/*/packages/instep*

  msvc:
    runs-on: windows-2022
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: lukka/get-cmake@latest
        with: {cmakeVersion: "~4.4"}
      - run: cmake --preset msvc
      - run: cmake --build build/msvc --config Release --parallel
      - run: ctest --test-dir build/msvc --build-config Release --label-regex unit --output-on-failure

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: brew install cmake libsodium
      - run: cmake --preset release -DINSTEP_WARNINGS_AS_ERRORS=OFF
      - run: cmake --build build/release
      - run: ctest --test-dir build/release --label-regex unit --output-on-failure
