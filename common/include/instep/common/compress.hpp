#pragma once

#include <cstddef>

#include <instep/sim/bytes.hpp>

namespace instep {

/// zlib's levels.
enum class Compression { fastest = 1, balanced = 6, smallest = 9 };

/// A zlib stream, which does not record the original size: keep that beside it. At most 2 GiB.
[[nodiscard]] Bytes compress(ByteView bytes, Compression level = Compression::fastest);

/// Throws DecodeError unless `compressed` is one whole stream of exactly `size` bytes. Memory grows with what the
/// stream really yields, so a false `size` costs nothing.
[[nodiscard]] Bytes decompress(ByteView compressed, std::size_t size);

}  // namespace instep
