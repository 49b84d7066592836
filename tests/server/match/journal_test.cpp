#include "recovery/journal.hpp"

#include <instep/sim/detail/encode.hpp>

#include "protocol/text.hpp"
#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

struct MemoryStore : JournalStore {
    Bytes ring_file = Bytes(record_ring::file_bytes);
    Bytes checkpoints;

    void add_record(std::uint64_t offset, ByteView framed) override { record_ring::store(ring_file, offset, framed); }
    void commit() override {}
    void write(Checkpoint checkpoint) override { append(checkpoints, frame_checkpoint(checkpoint)); }
    [[nodiscard]] bool is_writing() const override { return false; }
    [[nodiscard]] RecoveredMatch recover() const { return recover_match({checkpoints, {}}, ring_file).value(); }
};

void add_tick(Journal& journal, std::size_t turn_bytes = 1) {
    journal.add(SealRecord{Bytes(turn_bytes, std::byte{9}), {1}});
    journal.add(StepRecord{7});
}

}  // namespace

// Users' state folders hold these bytes.
TEST_CASE("a ring's record and a checkpoint have the bytes that the manual gives") {
    MemoryStore store;
    Journal journal{store, std::nullopt};
    journal.begin({.name = "m", .seed = 2}, {}, Bytes{std::byte{0xAB}}, {});
    journal.add(LeaveRecord{5});
    CHECK(to_hex(ByteView{store.ring_file}.subspan(16, 21)) ==
          "09000000"
          "bc0371c3045bfd56"
          "01"
          "0500000000000000");
    // Its size, and the hash of all that follows.
    CHECK(to_hex(ByteView{store.checkpoints}.first(16)) ==
          "8f00000000000000"
          "97f0fcd96ef51e87");
}

TEST_CASE("a ring that is cut off at any byte gives every whole tick before it") {
    MemoryStore store;
    Journal journal{store, std::nullopt};
    journal.begin({}, {}, {}, {});
    for (int tick = 0; tick < 3; ++tick) add_tick(journal);
    constexpr std::size_t tick_bytes = 12 + 18 + 12 + 9;
    for (std::size_t kept = 3 * tick_bytes; kept-- > 0;) {
        if (std::exchange(store.ring_file[record_ring::head_bytes + kept], {}) == std::byte{0}) continue;
        CHECK(store.recover().turns.size() == kept / tick_bytes);
    }
}

TEST_CASE("records wrap around the ring, and one that has been written over ends the match's past at its checkpoint") {
    MemoryStore store;
    Journal journal{store, std::nullopt};
    journal.begin({}, {}, {}, {});
    for (Tick tick = 1; tick <= 40; ++tick) {
        add_tick(journal, 30'000);
        REQUIRE(store.recover().progress.tick == tick);
        if (journal.is_checkpoint_due({})) journal.add_checkpoint({}, {});
    }
    const Tick checkpoint = store.recover().checkpoint.progress.tick;
    for (int tick = 0; tick < 10; ++tick) add_tick(journal, 30'000);
    CHECK(store.recover().progress.tick == checkpoint);
}

TEST_CASE("a damaged checkpoint gives way to the one before, and the ring makes up the difference") {
    MemoryStore store;
    Journal journal{store, std::nullopt};
    journal.begin({}, {}, {}, {});
    add_tick(journal);
    journal.add_checkpoint(Bytes(9, std::byte{1}), {});
    add_tick(journal);
    CHECK(store.recover().checkpoint.number == 2);
    GENERATE(true, false) ? store.checkpoints.pop_back() : void(store.checkpoints.back() = {});
    CHECK(store.recover().checkpoint.number == 1);
    CHECK(store.recover().progress.tick == 2);
}

TEST_CASE("a turn without its step is dropped after a kill, and is the failure after a crash") {
    MemoryStore store;
    Journal journal{store, std::nullopt};
    journal.begin({}, {}, {}, {});
    journal.add(SealRecord{Bytes(3), {}});
    CHECK(store.recover().turns.empty());
    CHECK_FALSE(store.recover().has_failed());
    store.ring_file[record_ring::crash_byte] = std::byte{11};
    CHECK(store.recover().progress.ending.value().failure.value().turn == Bytes(3));
}
