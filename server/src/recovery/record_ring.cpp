#include "record_ring.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <instep/sim/detail/byte_io.hpp>

namespace instep::record_ring {
namespace {

/// A size and a checksum.
constexpr std::size_t frame_bytes = sizeof(std::uint32_t) + sizeof(std::uint64_t);

std::uint64_t checksum_after(std::uint64_t previous, ByteView record) {
    const std::uint64_t mixed = previous ^ hash_bytes(record);
    return hash_bytes(detail::little_endian(std::bit_cast<std::array<std::byte, sizeof mixed>>(mixed)));
}

void copy_out(ByteView file, std::uint64_t offset, std::span<std::byte> bytes) {
    const auto start = static_cast<std::size_t>(offset % capacity);
    const std::size_t first = std::min(bytes.size(), capacity - start);
    std::ranges::copy(file.subspan(head_bytes + start, first), bytes.begin());
    std::ranges::copy(file.subspan(head_bytes, bytes.size() - first), bytes.subspan(first).begin());
}

}  // namespace

void frame(Bytes& framed, Position& position, ByteView record) {
    position = {position.offset + frame_bytes + record.size(), checksum_after(position.checksum, record)};
    ByteWriter out{framed, framed.size()};
    out.number(static_cast<std::uint32_t>(record.size()));
    out.number(position.checksum);
    out.bytes(record);
}

void store(std::span<std::byte> file, std::uint64_t offset, ByteView framed) {
    while (!framed.empty()) {
        const auto start = static_cast<std::size_t>(offset % capacity);
        const ByteView part = framed.first(std::min(framed.size(), capacity - start));
        std::ranges::copy(part, file.subspan(head_bytes + start).begin());
        offset += part.size();
        framed = framed.subspan(part.size());
    }
}

bool read(ByteView file, Position& position, Bytes& record) {
    if (file.size() != file_bytes) return false;
    std::array<std::byte, frame_bytes> head{};
    copy_out(file, position.offset, head);
    ByteReader in{head};
    const auto size = in.number<std::uint32_t>();
    const auto checksum = in.number<std::uint64_t>();
    if (size == 0 || size > capacity - frame_bytes) return false;
    record.resize(size);
    copy_out(file, position.offset + frame_bytes, record);
    if (checksum != checksum_after(position.checksum, record)) return false;
    position = {position.offset + frame_bytes + size, checksum};
    return true;
}

}  // namespace instep::record_ring
