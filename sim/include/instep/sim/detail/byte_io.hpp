#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <instep/sim/detail/bytes.hpp>

namespace instep {

namespace detail {

/// Out of line, so that the checks which lead here stay small enough to inline.
[[noreturn]] void fail_to_decode(const char* cause);

/// Converts between this machine's byte order and little-endian, in either direction.
template <std::size_t Size>
constexpr std::array<std::byte, Size> little_endian(std::array<std::byte, Size> bytes) {
    if constexpr (std::endian::native == std::endian::big) std::reverse(bytes.begin(), bytes.end());
    return bytes;
}

}  // namespace detail

/// Writes little-endian numbers, varints and raw bytes over a buffer, which has its final size once the writer is gone.
/// Writing over a buffer that was used before neither allocates nor clears it.
class ByteWriter {
public:
    /// Keeps the first `keep` bytes of `buffer`.
    explicit ByteWriter(Bytes& buffer, std::size_t keep = 0)
        : buffer_{buffer}, cursor_{buffer.data() + keep}, end_{buffer.data() + buffer.size()} {}
    ByteWriter(const ByteWriter&) = delete;
    ByteWriter& operator=(const ByteWriter&) = delete;
    ~ByteWriter() { buffer_.resize(size()); }

    template <class Number>
    void number(Number value) {
        const auto encoded = detail::little_endian(std::bit_cast<std::array<std::byte, sizeof value>>(value));
        std::memcpy(claim(sizeof value), encoded.data(), sizeof value);
    }

    /// Seven bits a byte, lowest first; the top bit says that more follow.
    void varint(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) number(static_cast<std::uint8_t>(value | 0x80U));
        number(static_cast<std::uint8_t>(value));
    }

    /// A varint of 0, -1, 1, -2, ... mapped to 0, 1, 2, 3, ...
    void signed_varint(std::int64_t value) {
        varint((static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63U));
    }

    void bytes(ByteView data) {
        if (!data.empty()) std::memcpy(claim(data.size()), data.data(), data.size());
    }

    /// How many bytes the buffer holds so far.
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(cursor_ - buffer_.data()); }

    /// Writes over a count that was not known when its place was written.
    void replace(std::size_t place, std::uint32_t count) {
        const auto encoded = detail::little_endian(std::bit_cast<std::array<std::byte, sizeof count>>(count));
        std::memcpy(buffer_.data() + place, encoded.data(), sizeof count);
    }

private:
    std::byte* claim(std::size_t size) {
        if (static_cast<std::size_t>(end_ - cursor_) < size) [[unlikely]] {
            const std::span<std::byte> room = grow(buffer_, cursor_, size);
            cursor_ = room.data();
            end_ = room.data() + room.size();
        }
        std::byte* const claimed = cursor_;
        cursor_ += size;
        return claimed;
    }

    /// Static, so that the writer's address does not escape and its cursor can stay in a register.
    static std::span<std::byte> grow(Bytes& buffer, const std::byte* cursor, std::size_t size);

    Bytes& buffer_;
    std::byte* cursor_;
    std::byte* end_;
};

/// Reads what `ByteWriter` writes. Throws `DecodeError` rather than read past the end.
class ByteReader {
public:
    explicit ByteReader(ByteView bytes) : rest_{bytes} {}

    template <class Number>
    [[nodiscard]] Number number() {
        std::array<std::byte, sizeof(Number)> encoded{};
        std::memcpy(encoded.data(), bytes(sizeof(Number)).data(), sizeof(Number));
        return std::bit_cast<Number>(detail::little_endian(encoded));
    }

    [[nodiscard]] std::uint64_t varint() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const std::uint64_t byte = number<std::uint8_t>();
            value |= (byte & 0x7FU) << shift;
            if (byte < 0x80) return value;
        }
        detail::fail_to_decode("a varint is longer than 10 bytes");
    }

    [[nodiscard]] std::int64_t signed_varint() {
        const std::uint64_t value = varint();
        return static_cast<std::int64_t>((value >> 1U) ^ (0 - (value & 1U)));
    }

    /// The result points into the bytes being read.
    [[nodiscard]] ByteView bytes(std::uint64_t size) {
        if (size > rest_.size()) [[unlikely]] {
            detail::fail_to_decode("the data ends early");
        }
        const ByteView taken = rest_.first(static_cast<std::size_t>(size));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    /// What has not been read yet.
    [[nodiscard]] ByteView rest() const { return rest_; }

    void expect_end() const {
        if (!rest_.empty()) detail::fail_to_decode("bytes are left over after the last field");
    }

private:
    ByteView rest_;
};

}  // namespace instep
