// Replays and reports. Checksums and zlib would turn away nearly every mutation, so an input is normally a list of
// plain blocks, which are sealed here. One that starts with a replay's signature is taken as the file itself.

#include <instep/common/value_json.hpp>
#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/game_rules.hpp>

#include "fuzzer.hpp"
#include "replay/block_file.hpp"
#include "replay/replay_reader.hpp"
#include "replay/replay_writer.hpp"
#include "support/realm.hpp"
#include "support/scratch_folder.hpp"

namespace instep::fuzz {
namespace {

using namespace detail;

constexpr Tick max_ticks_read = 500;

std::filesystem::path stored(ByteView file) {
    static const test::ScratchFolder folder;
    write_file(folder.path() / "input.replay", file);
    return folder.path() / "input.replay";
}

bool is_packed(BlockKind kind) {
    return kind == BlockKind::header || kind == BlockKind::report || kind == BlockKind::keyframe ||
           kind == BlockKind::command;
}

Bytes seal(ByteView plain) {
    Bytes file = encode(std::pair{replay_signature, replay_format_version});
    for (ByteReader in{plain}; !in.rest().empty();) {
        const auto kind = static_cast<BlockKind>(in.number<std::uint8_t>());
        const auto tick = static_cast<Tick>(in.varint());
        const ByteView body = in.bytes(in.varint());
        append_block(file, kind, tick, is_packed(kind) ? ByteView{pack(body)} : body);
    }
    return file;
}

Bytes unseal(ByteView file) {
    BlockFile blocks{stored(file)};
    Bytes plain;
    Bytes body;
    for (std::uint64_t offset = BlockFile::first_offset; const auto head = blocks.head_at(offset);) {
        blocks.read_body(offset, *head, body);
        offset += BlockHead::bytes + head->size;
        if (is_packed(head->kind)) body = unpack(body);
        ByteWriter out{plain, plain.size()};
        out.number(static_cast<std::uint8_t>(head->kind));
        out.varint(head->tick);
        out.varint(body.size());
        out.bytes(body);
    }
    return plain;
}

Bytes record(const ClientEvidence* evidence) {
    const GameRules<test::Realm> rules;
    const auto simulation = rules.start(1, default_tick_rate, rules.default_settings());
    Bytes snapshot;
    simulation->save(snapshot);
    ReplayWriter writer{{.game = rules.info(), .settings = rules.default_settings()}, 0, snapshot, evidence};
    for (Tick tick = 1; tick <= 70; ++tick) {
        Bytes turn;
        test::Realm::Input keys;
        keys.set(Key::space, tick % 3 == 0, tick % 3 == 0);
        if (tick == 1) add_entry(turn, {EntryKind::join, 0, encode(Identity{.name = "ann"})});
        add_entry(turn, {EntryKind::input, 0, encode(keys)});
        if (tick % 20 == 0)
            add_entry(turn, {.kind = EntryKind::command, .payload = encode(test::Realm::Command{test::Grant{1, 2}})});
        simulation->step(turn);
        simulation->save(snapshot);
        writer.add_turn(turn, hash_bytes(snapshot));
        if (tick % 60 == 0) writer.add_keyframe(snapshot);
    }
    writer.finish();
    return writer.take();
}

void read(const std::filesystem::path& path) {
    ReplayReader replay{path};
    for (Tick count = 0; count < max_ticks_read && replay.next(); ++count) {
        for (TurnReader entries{replay.turn()}; const auto entry = entries.next();) {
            const std::optional<Schema>& command = replay.header().game.command;
            if (entry->kind == EntryKind::command && command) static_cast<void>(to_json(*command, entry->payload));
        }
    }
    replay.seek(replay.last_tick());
    static_cast<void>(to_json(replay.header().game.state, replay.keyframe()));
}

}  // namespace

std::vector<Bytes> seeds() {
    const ClientEvidence evidence{.tick = 60, .player = "ann"};
    read(stored(seal(unseal(record(nullptr)))));
    return {record(nullptr), unseal(record(nullptr)), unseal(record(&evidence))};
}

void consume(ByteView input) {
    try {
        const bool is_file = !input.empty() && input[0] == std::byte{replay_signature[0]};
        read(stored(is_file ? input : ByteView{seal(input)}));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): refusing is right
    }
}

}  // namespace instep::fuzz
