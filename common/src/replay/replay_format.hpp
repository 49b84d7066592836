#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

#include <instep/sim/detail/bytes.hpp>

#include "replay.hpp"

/// The frames of a replay file, as docs/replay-format.md specifies them.
namespace instep::detail {

/// As PNG's does, it shows a transfer that changed line ends or dropped the top bit.
inline constexpr std::array<std::uint8_t, 8> replay_signature{0x89, 'I', 'R', 'P', '\r', '\n', 0x1A, '\n'};

enum class BlockKind : std::uint8_t {
    header = 'H',
    report = 'R',
    command = 'C',
    keyframe = 'K',
    turns = 'T',
    labels = 'n',
    test_case = 'c',
    failure = 'f',
    end = 'E'
};

/// Has a checksum of its own, so that a damaged size cannot pass for a file that was cut short.
struct BlockHead {
    static constexpr std::size_t bytes = 21;

    BlockKind kind = BlockKind::end;
    /// The tick that the file has reached after this block.
    Tick tick = 0;
    std::uint32_t size = 0;
    std::uint32_t checksum = 0;
};

[[nodiscard]] std::uint32_t checksum_of(ByteView bytes);

void append_block(Bytes& file, BlockKind kind, Tick tick, ByteView body);
/// These throw `DecodeError` for damage.
[[nodiscard]] BlockHead parse_head(ByteView bytes);

/// The size, then a zlib stream.
[[nodiscard]] Bytes pack(ByteView bytes);
[[nodiscard]] Bytes unpack(ByteView packed);

/// The body of a block that holds one value.
template <class T>
[[nodiscard]] Bytes pack_value(const T& value) {
    return pack(encode(value));
}

template <class T>
[[nodiscard]] T unpack_value(ByteView body) {
    return decode<T>(unpack(body));
}

[[nodiscard]] MatchHeader parse_header(ByteView body);
[[nodiscard]] Schema parse_command_schema(ByteView body);

/// Empty for a game that has no enum and no variant.
[[nodiscard]] Bytes labels_body(const GameInfo& game);
/// Adds the labels to the header's schemas.
void parse_labels(ByteView body, GameInfo& game);

}  // namespace instep::detail
