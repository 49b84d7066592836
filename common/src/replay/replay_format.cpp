#include "replay_format.hpp"

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

#include "protocol/compress.hpp"
#include "state/value.hpp"

namespace instep::detail {
namespace {

/// A report holds a snapshot and a little more.
constexpr std::size_t max_unpacked_bytes = max_snapshot_bytes + (std::size_t{1} << 20U);
/// zlib can make noise a little larger.
constexpr std::size_t max_block_bytes = max_unpacked_bytes + max_unpacked_bytes / 256;
/// Above this, time matters more than the last few percent.
constexpr std::size_t max_tightly_packed_bytes = std::size_t{256} << 10U;

}  // namespace

std::uint32_t checksum_of(ByteView bytes) {
    return static_cast<std::uint32_t>(hash_bytes(bytes));
}

void append_block(Bytes& file, BlockKind kind, Tick tick, ByteView body) {
    const Bytes head = encode(std::tuple{kind, tick, static_cast<std::uint32_t>(body.size()), checksum_of(body)});
    append(file, head);
    append(file, encode(checksum_of(head)));
    append(file, body);
}

BlockHead parse_head(ByteView bytes) {
    const ByteView fields = bytes.first(BlockHead::bytes - sizeof(std::uint32_t));
    if (decode<std::uint32_t>(bytes.subspan(fields.size())) != checksum_of(fields)) {
        fail_to_decode("a block's head does not match its checksum");
    }
    const auto [kind, tick, size, checksum] = decode<std::tuple<BlockKind, Tick, std::uint32_t, std::uint32_t>>(fields);
    if (tick < 0 || tick > max_match_seconds * max_tick_rate) fail_to_decode("a tick is out of range");
    if (size > max_block_bytes) fail_to_decode("a block is larger than any snapshot");
    return {kind, tick, size, checksum};
}

Bytes pack(ByteView bytes) {
    const bool is_small = bytes.size() <= max_tightly_packed_bytes;
    Bytes packed = encode(static_cast<std::uint32_t>(bytes.size()));
    append(packed, zlib_compress(bytes, is_small ? Compression::balanced : Compression::fastest));
    return packed;
}

Bytes unpack(ByteView packed) {
    ByteReader in{packed};
    const auto size = in.number<std::uint32_t>();
    if (size > max_unpacked_bytes) fail_to_decode("a block is larger than any snapshot");
    return zlib_decompress(in.rest(), size);
}

Bytes header_body(const MatchHeader& header) {
    return pack(encode(header));
}

MatchHeader parse_header(ByteView body) {
    auto header = decode<MatchHeader>(unpack(body));
    if (header.tick_rate < min_tick_rate || header.tick_rate > max_tick_rate) {
        fail_to_decode("the tick rate is out of range");
    }
    for (const Schema* schema : {&header.game.state, &header.game.input, &header.game.result}) {
        const Layout checked{*schema};
    }
    static_cast<void>(Layout{header.game.settings}.read(header.settings));
    return header;
}

Bytes report_body(const ClientEvidence& evidence) {
    return pack(encode(evidence));
}

ClientEvidence parse_report(ByteView body) {
    return decode<ClientEvidence>(unpack(body));
}

Bytes failure_body(const GameFailure& failure) {
    return pack(encode(failure));
}

GameFailure parse_failure(ByteView body) {
    return decode<GameFailure>(unpack(body));
}

}  // namespace instep::detail
