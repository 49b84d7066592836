#include "replay_format.hpp"
#include <algorithm>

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

/// Of one type. Looking one up takes time in proportion.
constexpr std::size_t max_labels = 512;

/// For each type of each schema in turn.
using Labels = std::vector<std::vector<SchemaLabel>>;

auto schemas_of(auto& game) {
    std::vector schemas{&game.state, &game.input, &game.settings, &game.result};
    if (game.command) schemas.push_back(&*game.command);
    return schemas;
}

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

MatchHeader parse_header(ByteView body) {
    auto header = unpack_value<MatchHeader>(body);
    if (header.tick_rate < min_tick_rate || header.tick_rate > max_tick_rate) {
        fail_to_decode("the tick rate is out of range");
    }
    for (const Schema* schema : schemas_of(header.game)) const Layout checked{*schema};
    static_cast<void>(Layout{header.game.settings}.read(header.settings));
    return header;
}

Schema parse_command_schema(ByteView body) {
    auto schema = unpack_value<Schema>(body);
    const Layout checked{schema};
    return schema;
}

Bytes labels_body(const GameInfo& game) {
    Labels labels;
    for (const Schema* schema : schemas_of(game)) {
        for (const SchemaType& type : schema->types) labels.push_back(type.labels);
    }
    return std::ranges::all_of(labels, std::ranges::empty) ? Bytes{} : pack_value(labels);
}

void parse_labels(ByteView body, GameInfo& game) {
    auto labels = unpack_value<Labels>(body);
    auto next = labels.begin();
    for (Schema* schema : schemas_of(game)) {
        for (SchemaType& type : schema->types) {
            if (next == labels.end() || next->size() > max_labels) fail_to_decode("the names do not fit the header");
            type.labels = std::move(*next++);
        }
    }
}

}  // namespace instep::detail
