#include "compress.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <string>

#define ZLIB_CONST
#include <zlib.h>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

/// zlib counts in 32 bits on Windows.
constexpr std::size_t max_bytes = std::size_t{1} << 31U;
constexpr std::size_t min_room = 4096;
constexpr std::size_t growth = 4;

}  // namespace

Bytes zlib_compress(ByteView bytes, Compression level) {
    if (bytes.size() > max_bytes) throw Error{"cannot compress more than 2 GiB at once"};
    const auto size = static_cast<uLong>(bytes.size());
    uLongf length = compressBound(size);
    Bytes compressed(length);
    const int status = compress2(reinterpret_cast<Bytef*>(compressed.data()), &length,
                                 reinterpret_cast<const Bytef*>(bytes.data()), size, static_cast<int>(level));
    if (status != Z_OK) throw std::bad_alloc{};
    compressed.resize(length);
    compressed.shrink_to_fit();
    return compressed;
}

Bytes zlib_decompress(ByteView compressed, std::size_t size) {
    if (size > max_bytes || compressed.size() > max_bytes) throw DecodeError{"compressed data is larger than 2 GiB"};
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(compressed.data());
    stream.avail_in = static_cast<uInt>(compressed.size());
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc{};
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup{&stream, &inflateEnd};

    Bytes bytes;
    int status = Z_OK;
    while (status == Z_OK && stream.total_out <= size) {
        // One byte more than `size` tells a stream that is too long from one that just fits.
        const std::uint64_t room = std::uint64_t{growth} * std::max({min_room, compressed.size(), bytes.size()});
        bytes.resize(static_cast<std::size_t>(std::min<std::uint64_t>(room, size + 1)));
        stream.next_out = reinterpret_cast<Bytef*>(bytes.data()) + stream.total_out;
        stream.avail_out = static_cast<uInt>(bytes.size() - stream.total_out);
        status = inflate(&stream, Z_NO_FLUSH);
        if (stream.avail_out != 0) break;
    }
    if (status != Z_STREAM_END || stream.total_out != size || stream.avail_in != 0) {
        throw DecodeError{"compressed data is damaged, or does not hold the " + std::to_string(size) +
                          " bytes that it claims"};
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace instep
