#include <instep/common/replay_player.hpp>

#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "sample.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace instep::test {
namespace {

struct Disk {
    const std::filesystem::path& holding(ByteView bytes) const {
        write_file(path, bytes);
        return path;
    }

    ScratchFolder folder;
    std::filesystem::path path = folder.path() / "a.replay";
};

Bytes random_turn(Rng& rng) {
    Bytes turn;
    for (std::uint32_t entries = rng.below(6); entries > 0; --entries) {
        Bytes payload(rng.below(rng.chance(1, 20) ? 1500 : 6));
        for (std::byte& byte : payload) byte = static_cast<std::byte>(rng.chance(1, 2) ? rng.next() : 0);
        const auto kind = static_cast<EntryKind>(rng.below(4));
        add_entry(turn, {kind, static_cast<Seat>(rng.below(max_seats)), payload});
    }
    return turn;
}

}  // namespace

TEST_CASE("a replay gives back its header and every turn, hash and keyframe") {
    const Sample sample{600};
    const Disk disk;
    ReplayReader reader{disk.holding(sample.file(250))};
    CHECK(encode(reader.header()) == encode(sample.header));
    CHECK(reader.hash() == hash_bytes(sample.states[0]));
    CHECK(sample.is_in(reader));
    CHECK(reader.tick() == 600);
    CHECK(reader.last_tick() == 600);
    CHECK_FALSE(reader.is_cut_short());
    CHECK_FALSE(reader.evidence());

    reader.seek(499);
    CHECK(reader.tick() == 250);
    CHECK(sample.is_in(reader));
}

TEST_CASE("turns of any shape survive the coder") {
    Sample sample{0};
    Rng rng{GENERATE(1U, 2U, 3U)};
    // Long calm stretches drive the odds to their limits.
    for (int tick = 0; tick < 6000; ++tick) {
        sample.turns.push_back({tick % 3000 < 2000 ? Bytes{} : random_turn(rng), 0});
    }
    const Disk disk;
    ReplayReader reader{disk.holding(sample.file(10'000))};
    CHECK(sample.is_in(reader));
    CHECK(reader.tick() == 6000);
}

TEST_CASE("a player seeks to any tick, forwards and backwards") {
    const Sample sample{600};
    const Disk disk;
    ReplayPlayer player{sample.rules, disk.holding(sample.file(100))};
    Bytes state;
    for (const Tick wanted : {450, 451, 99, 100, 600, 0, 9999, -5, 333}) {
        player.seek(wanted);
        player.simulation().save(state);
        CHECK(player.tick() == std::clamp<Tick>(wanted, 0, 600));
        CHECK(state == sample.states[player.tick()]);
        CHECK(player.recorded_hash() == hash_bytes(state));
    }
}

TEST_CASE("a replay cut at any byte plays every whole block, and says that it was cut", "[long]") {
    const Sample sample{600};
    const Bytes whole = sample.file(250);
    const Disk disk;
    Tick reached = -1;
    for (std::size_t size = 0; size < whole.size(); ++size) {
        CAPTURE(size);
        try {
            ReplayReader reader{disk.holding(ByteView{whole}.first(size))};
            REQUIRE(sample.is_in(reader));
            REQUIRE(reader.is_cut_short());
            REQUIRE(reader.tick() == reader.last_tick());
            REQUIRE(reader.tick() >= reached);
            REQUIRE(reader.tick() <= std::max<Tick>(reached, 0) + 60);
            reached = reader.tick();
        } catch (const Error& error) {
            REQUIRE(reached == -1);
            REQUIRE_THAT(error.what(), mentions("cut short before its first state"));
        }
    }
    CHECK(reached == 600);
}

TEST_CASE("a replay whose tail a power cut has filled with zeros opens as far as one that was cut there") {
    const Bytes whole = Sample{120}.file(100);
    const Disk disk;
    for (std::size_t size = whole.size() - 2; size > whole.size() - 700; --size) {
        CAPTURE(size);
        if (whole[size] == std::byte{0}) continue;
        Bytes damaged{whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size)};
        const Tick reached = ReplayReader{disk.holding(damaged)}.last_tick();
        damaged.resize(whole.size() + 5000);
        ReplayReader reader{disk.holding(damaged)};
        while (reader.next()) continue;
        REQUIRE(reader.tick() == reached);
        REQUIRE(reader.is_cut_short());
    }
}

TEST_CASE("a change to any byte of a replay is reported as damage") {
    const Sample sample{120};
    Bytes bytes = sample.file(100);
    const Disk disk;
    const auto read_all = [&] {
        ReplayReader reader{disk.holding(bytes)};
        return sample.is_in(reader);
    };
    for (std::size_t place = 0; place < bytes.size(); ++place) {
        CAPTURE(place);
        bytes[place] ^= std::byte{1} << place % 8;
        REQUIRE_THROWS_WITH(read_all(), mentions("damaged") && mentions("a.replay"));
        bytes[place] ^= std::byte{1} << place % 8;
    }
    bytes.push_back({});
    CHECK_THROWS_WITH(read_all(), mentions("bytes follow the end"));
}

TEST_CASE("another format, game or version is refused by name") {
    Sample sample{1};
    const Disk disk;
    const auto play = [&](const Bytes& bytes) { return ReplayPlayer{sample.rules, disk.holding(bytes)}.tick(); };
    const int change = GENERATE(-1, 1);
    const std::string other = std::to_string(1 + change);

    Bytes bytes = sample.file(1);
    const int format = change < 0 ? 0 : 3;
    bytes[8] = static_cast<std::byte>(format);
    CHECK_THROWS_WITH(play(bytes), mentions("format version is " + std::to_string(format) +
                                            ", and this build reads versions 1 to 2"));

    sample.header.game.identity.simulation_revision += change;
    CHECK_THROWS_WITH(play(sample.file(1)), mentions("simulation revision"));
    sample.header.game.identity.version += change;
    CHECK_THROWS_WITH(play(sample.file(1)), mentions("game version 1 but the replay has " + other));
    sample.header.game.identity.name = "chess";
    CHECK_THROWS_WITH(play(sample.file(1)), mentions("\"race\" but the replay has \"chess\""));
    CHECK(ReplayReader{disk.path}.last_tick() == 1);

    CHECK_THROWS_WITH(ReplayReader{disk.holding(bytes_of("Dear diary"))}, mentions("is not a replay"));
    CHECK_THROWS_WITH(ReplayReader{disk.folder.path()}, mentions("cannot open"));
    CHECK_THROWS_WITH(ReplayReader{disk.folder.path() / "absent"}, mentions("cannot open"));
}

TEST_CASE("a report is a replay that also holds both states and both builds") {
    const Sample sample{300};
    const DesyncReport report{.tick = 300,
                              .seat = 1,
                              .player = "ann",
                              .client_build = "windows",
                              .server_state = sample.states[300],
                              .client_state = sample.states[299],
                              .history = {sample.header, 100, sample.states[100], {}}};
    DesyncReport whole = report;
    whole.history.turns.assign(sample.turns.begin() + 100, sample.turns.end());
    const ScratchFolder folder;
    const auto path = save_report(folder.path(), whole);
    CHECK_THAT(path_to_utf8(path), mentions("-final-desync-300.replay"));

    ReplayReader reader{path};
    CHECK(reader.first_tick() == 100);
    CHECK(reader.header().build == "test");
    CHECK(encode(reader.evidence().value()) == encode(ClientEvidence{300, 1, "ann", "windows", sample.states[299]}));
    CHECK(sample.is_in(reader));
    CHECK(reader.tick() == 300);
    CHECK(reader.has_keyframe());
}

}  // namespace instep::test
