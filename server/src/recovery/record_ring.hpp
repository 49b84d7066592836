#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <instep/sim/detail/bytes.hpp>

/// A file of fixed size that holds a match's latest records, the newest written over the oldest.
namespace instep::record_ring {

/// Two bytes at the start are set apart from the records: the signal, if the game crashed in this match, and whether
/// its end has been reported.
inline constexpr std::size_t crash_byte = 0;
inline constexpr std::size_t reported_byte = 1;
inline constexpr std::size_t head_bytes = 16;

inline constexpr std::size_t file_bytes = std::size_t{256} << 10U;
inline constexpr std::size_t capacity = file_bytes - head_bytes;

/// Where the next record goes.
struct Position {
    /// How many bytes of records came before.
    std::uint64_t offset = 0;
    /// That of the last record. Each is part of the next, so a record from an earlier lap never passes.
    std::uint64_t checksum = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(offset, checksum);
    }
};

/// Appends a record as it is stored, and moves `position` past it.
void frame(Bytes& framed, Position& position, ByteView record);

/// Stores framed records, of which the first is at `offset`. `file` has `file_bytes`.
void store(std::span<std::byte> file, std::uint64_t offset, ByteView framed);

/// False, with `position` unchanged, unless a whole record is there.
[[nodiscard]] bool read(ByteView file, Position& position, Bytes& record);

}  // namespace instep::record_ring
