#pragma once

#include <cstddef>
#include <cstdint>

#include <instep/sim/detail/bytes.hpp>

namespace instep {

/// zlib's levels.
enum class Compression : std::uint8_t { fastest = 1, balanced = 6, smallest = 9 };

// Not plain `compress`: a downloaded zlib is built with Z_PREFIX, which makes that name a macro.

/// A zlib stream, which does not record the original size: keep that beside it. At most 2 GiB.
[[nodiscard]] Bytes zlib_compress(ByteView bytes, Compression level = Compression::fastest);

/// Throws DecodeError unless `compressed` is one whole stream of exactly `size` bytes. Memory grows with what the
/// stream really yields, so a false `size` costs nothing.
[[nodiscard]] Bytes zlib_decompress(ByteView compressed, std::size_t size);

}  // namespace instep
