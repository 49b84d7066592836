#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "protocol/text.hpp"

// Each fuzzer defines `seeds` and `consume`.

namespace instep::fuzz {

/// Valid inputs to start from. They are made afresh for each run, so they cannot fall behind the formats.
std::vector<Bytes> seeds();
/// Must neither throw nor crash, whatever the input.
void consume(ByteView input);

inline void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "expected: %s\n", what);
    std::abort();
}

inline void write_file(const std::filesystem::path& path, ByteView bytes) {
    std::ofstream{path, std::ios::binary} << text_of(bytes);
}

}  // namespace instep::fuzz
