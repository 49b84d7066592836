// A match's files in the state folder. An input is a checkpoint and then records, each behind its size. They are given
// their checksums here, and the match is then resumed and played for a moment. The same input is also read as raw
// files.

#include <instep/sim/game_rules.hpp>

#include "fuzzer.hpp"
#include "recovery/journal.hpp"
#include "support/realm.hpp"

namespace instep::fuzz {
namespace {

struct Host : MatchHost, JournalStore {
    Bytes ring_file = Bytes(record_ring::file_bytes);
    Checkpoint last;
    std::optional<Journal> its_journal;

    std::size_t send(ConnectionId /*connection*/, ByteView bytes) override { return bytes.size(); }
    void close(ConnectionId /*connection*/) override {}
    void run(Job job) override { job(); }
    Journal* journal() override { return &*its_journal; }
    void add_record(std::uint64_t offset, ByteView framed) override { record_ring::store(ring_file, offset, framed); }
    void commit() override {}
    void write(Checkpoint checkpoint) override { last = std::move(checkpoint); }
    [[nodiscard]] bool is_writing() const override { return false; }
};

const Rules& rules() {
    static const GameRules<test::Realm> realm{{.on_trap = [](int /*kind*/) {}}};
    return realm;
}

void add_sized(Bytes& input, ByteView part) {
    ByteWriter out{input, input.size()};
    out.varint(part.size());
    out.bytes(part);
}

Tick resume(ByteView input) {
    ByteReader in{input};
    const auto checkpoint = decode<Checkpoint>(in.bytes(in.varint()));
    Host host;
    Bytes records;
    for (record_ring::Position position = checkpoint.position; !in.rest().empty();) {
        record_ring::frame(records, position, in.bytes(in.varint()));
    }
    host.add_record(checkpoint.position.offset, records);
    const Bytes file = frame_checkpoint(checkpoint);
    host.its_journal.emplace(host, recover_match({file, {}}, host.ring_file));

    Match match{rules(), checkpoint.choices.applied_to({}), host, {}};
    for (int call = 0; call < 10 && !match.is_over(); ++call) {
        const LocalTime now = match.next_deadline();
        match.advance(now);
        match.flush(now);
    }
    return match.status().tick;
}

}  // namespace

std::vector<Bytes> seeds() {
    Host host;
    host.its_journal.emplace(host, std::nullopt);
    const Match match{rules(), {}, host, {}};
    const auto simulation = match.simulation().clone();
    Bytes turn;
    add_entry(turn, {EntryKind::join, 0, encode(Identity{.name = "ann"})});
    simulation->step(turn);
    Bytes command;
    add_entry(command, {.kind = EntryKind::command, .payload = encode(test::Realm::Command{test::Grant{1, 2}})});

    Bytes input;
    add_sized(input, encode(host.last));
    Bytes buffer;
    for (const JournalRecord& record :
         std::vector<JournalRecord>{ClientRecord{.number = 1, .seat = 0, .connected = false}, ClientRecord{.number = 2},
                                    LeaveRecord{2}, ClockRecord{.has_started = true}, SealRecord{turn, {1}},
                                    StepRecord{simulation->hash(buffer)}, CommandRecord{command}}) {
        add_sized(input, encode(record));
    }
    require(resume(input) > 1, "the seed to play on");
    return {input, frame_checkpoint(host.last)};
}

void consume(ByteView input) {
    try {
        static_cast<void>(recover_match({input, input}, input));
        resume(input);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): refusing is right
    }
}

}  // namespace instep::fuzz
