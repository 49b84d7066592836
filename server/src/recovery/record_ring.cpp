#include "record_ring.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <instep/sim/detail/byte_io.hpp>

namespace instep::record_ring {
namespace {

/// A size and a checksum.
constexpr std::size_t frame_bytes = sizeof(std::uint32_t) + sizeof(std::uint64_t);

template <class Number>
auto bytes_of_number(Number number) {
    return detail::little_endian(std::bit_cast<std::array<std::byte, sizeof number>>(number));
}

std::uint64_t checksum_after(std::uint64_t previous, ByteView record) {
    return hash_bytes(bytes_of_number(previous ^ hash_bytes(record)));
}

void copy_in(std::span<std::byte> file, std::uint64_t& offset, ByteView bytes) {
    const auto start = static_cast<std::size_t>(offset % capacity);
    const std::size_t first = std::min(bytes.size(), capacity - start);
    offset += bytes.size();
    if (file.empty()) return;
    std::ranges::copy(bytes.first(first), file.subspan(head_bytes + start).begin());
    std::ranges::copy(bytes.subspan(first), file.subspan(head_bytes).begin());
}

void copy_out(ByteView file, std::uint64_t offset, std::span<std::byte> bytes) {
    const auto start = static_cast<std::size_t>(offset % capacity);
    const std::size_t first = std::min(bytes.size(), capacity - start);
    std::ranges::copy(file.subspan(head_bytes + start, first), bytes.begin());
    std::ranges::copy(file.subspan(head_bytes, bytes.size() - first), bytes.subspan(first).begin());
}

}  // namespace

void write(std::span<std::byte> file, Position& position, ByteView record) {
    position.checksum = checksum_after(position.checksum, record);
    copy_in(file, position.offset, bytes_of_number(static_cast<std::uint32_t>(record.size())));
    copy_in(file, position.offset, bytes_of_number(position.checksum));
    copy_in(file, position.offset, record);
}

bool read(ByteView file, Position& position, Bytes& record) {
    if (file.size() != file_bytes) return false;
    std::array<std::byte, frame_bytes> frame{};
    copy_out(file, position.offset, frame);
    ByteReader in{frame};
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
