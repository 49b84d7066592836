#include <instep/sim/detail/byte_io.hpp>

#include <instep/sim/error.hpp>

namespace instep {

void detail::fail_to_decode(const char* cause) {
    throw DecodeError{cause};
}

std::span<std::byte> ByteWriter::grow(Bytes& buffer, const std::byte* cursor, std::size_t size) {
    // Growing clears the new bytes, so add little: the vector's own capacity is what grows geometrically.
    constexpr std::size_t min_spare = 32;
    const auto used = static_cast<std::size_t>(cursor - buffer.data());
    buffer.resize(used + size + min_spare + used / 64);
    return std::span{buffer}.subspan(used);
}

}  // namespace instep
