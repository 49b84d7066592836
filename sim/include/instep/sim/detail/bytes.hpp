#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace instep {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

/// XXH3-64 with seed 0. The hash of a state is this function of its snapshot.
[[nodiscard]] std::uint64_t hash_bytes(ByteView bytes);

inline void append(Bytes& to, ByteView more) {
    to.insert(to.end(), more.begin(), more.end());
}

}  // namespace instep
