#include <instep/common/replay_player.hpp>
#include <instep/desync/testing.hpp>
#include <instep/desync/virtual_match.hpp>
#include "check/build_names.hpp"
#include "explain/explain.hpp"

#include "check/compare.hpp"
#include "check/inputs.hpp"
#include "derby.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "replay/replay_writer.hpp"
#include "support/catch.hpp"
#include "support/race.hpp"

namespace instep::test {
namespace {

const GameUnderTest& first() {
    return derby<Edition::first>();
}

struct Sprint : Race {
    static constexpr int max_players = 2;

    void step(Step<Input>& step) {
        if (step.players().size() > 2) throw Error{"a third runner"};
        Race::step(step);
    }
};

struct Statue : Race {
    Input bot(Seat /*seat*/, const Input& previous, Rng& /*rng*/) const { return previous; }
};

}  // namespace

TEST_CASE("a correct game raises no alarm") {
    const Verdict verdict = check_determinism<Race>({.ticks = 600}, {.wait_for_clock = false});
    CHECK(verdict);
    CHECK(verdict.tick == 600);
}

TEST_CASE("a match in which no input changes is an error, not a pass") {
    CHECK_THAT(check_determinism<Statue>().error, mentions("no bot ever changed its input"));
}

TEST_CASE("watching a replay stops at the first tick that this build gets wrong") {
    const ReplayFolder folder;
    ReplayPlayer player{*derby<Edition::new_constant>().rules, folder.add("a.replay", first())};
    player.seek(249);
    CHECK(player.hash() == player.recorded_hash());
    CHECK_THROWS_AS(player.seek(299), ReplayMismatch);
    CHECK(player.tick() == 250);
    CHECK(player.hash() != player.recorded_hash());
}

TEST_CASE("a report that is cut off anywhere before its desync is an error") {
    VirtualMatch<Race> match{{.clients = 1, .session = {.inject_desync = 200}}};
    match.run_for(std::chrono::seconds{5});
    const ScratchFolder folder;
    const auto path = save_report(folder.path(), *match.server_log().reports.at(0));
    int refused = 0;
    for (auto size = std::filesystem::file_size(path); size > 50; size -= 50) {
        std::filesystem::resize_file(path, size);
        const Verdict verdict = verify(game_under_test<Race>(), path, {.wait_for_clock = false});
        CHECK((!verdict.error.empty() || verdict.tick == 200));
        refused += int{verdict.error.contains("before its desync at tick 200")};
    }
    CHECK(refused > 10);
}

TEST_CASE("a report between two builds is an error while one of them is not at hand") {
    VirtualMatch<Race> match{{.clients = 1, .session = {.inject_desync = 60}}};
    match.run_for(std::chrono::seconds{3});
    DesyncReport report = *match.server_log().reports.at(0);
    const ScratchFolder folder;
    const auto verdict = [&] {
        return verify(game_under_test<Race>(), save_report(folder.path(), report), {.wait_for_clock = false});
    };
    CHECK(verdict());
    report.client_build = "plan9-mips, gcc 12, optimised, NDEBUG";
    CHECK_THAT(verdict().error, mentions("add --against") && mentions("as built for (plan9-mips"));
}

TEST_CASE("a build stands for another if it differs from the other side in the same ways") {
    const std::string server = "linux-x86_64, gcc 12, optimised, NDEBUG";
    const std::string debug = "linux-x86_64, gcc 12, unoptimised, asserts";
    const std::string windows = "windows-x86_64, msvc 1940, optimised, NDEBUG";
    using detail::missing_build;
    CHECK(missing_build(server, debug, {server}) == debug);
    CHECK(missing_build(server, debug, {debug}) == server);
    CHECK(missing_build(server, windows, {server, debug}) == windows);
    CHECK(missing_build(server, "linux-x86_64, gcc 14, optimised, NDEBUG", {server}));
    CHECK_FALSE(missing_build(server, server, {windows}));
    CHECK_FALSE(missing_build(server, windows, {debug, "windows-x86_64, msvc 1950, optimised, NDEBUG"}));
    CHECK_FALSE(missing_build("linux-x86_64, gcc 12", "windows-x86_64, gcc 12", {server, windows}));
}

TEST_CASE("draws on one line are told apart by their order in it, however a compiler counts columns") {
    const auto draws = [](const char* file, std::uint32_t first, std::uint32_t second) {
        return std::vector<detail::Draw>{{file, 3, 9, 6, 1}, {file, 7, first, 100, 12}, {file, 7, second, 100, 71}};
    };
    CHECK_FALSE(detail::first_differing_draw(draws("/src/game.cpp", 15, 40), draws("C:\\game.cpp", 11, 36)));
    CHECK(detail::first_differing_draw(draws("game.cpp", 15, 40), draws("game.cpp", 36, 11)) == 1U);
    CHECK(detail::first_differing_draw(draws("game.cpp", 15, 40), {}) == 0U);
}

TEST_CASE("bots take no more seats than the game has") {
    CHECK(check_determinism<Sprint>({.ticks = 300}, {.wait_for_clock = false}));
    CHECK_THAT(check_determinism<Sprint>({.players = 3}).error, mentions("from 1 to 2 players"));
}

TEST_CASE("verify names the first tick that differs, and the fields at the next keyframe") {
    const ReplayFolder folder;
    const auto replay = folder.add("a.replay", first());
    CHECK(verify(first(), replay).tick == 600);
    CHECK(verify(first(), replay));

    const Verdict verdict = verify(derby<Edition::new_constant>(), replay);
    CHECK_THAT(
        to_string(verdict),
        mentions("a.replay: at tick 250, this build differs from the recording; at the next keyframe, tick 300:\n"
                 "  distance[1]   recorded "));
    CHECK(verdict.divergence.value().diff.total == 1);
}

TEST_CASE("damage and another version are errors, and a crash is neither error nor desync") {
    const ReplayFolder folder;
    const auto replay = folder.add("a.replay", first());
    CHECK_THAT(verify(derby<Edition::new_version>(), replay).error, mentions("game version 2 but the replay has 1"));
    CHECK_THAT(verify(game_under_test<Race>(), replay).error, mentions("\"race\" but the replay has \"derby\""));
    CHECK_THAT(check(game_under_test<Race>(), replay).error, mentions("\"race\" but the replay has \"derby\""));

    std::filesystem::resize_file(replay, std::filesystem::file_size(replay) - 1000);
    const Verdict cut = verify(first(), replay);
    CHECK(cut);
    CHECK(cut.tick > 400);
    CHECK_THAT(to_string(cut), mentions("truncated after tick " + std::to_string(cut.tick)));

    damage(replay);
    const Verdict damaged = verify(first(), replay);
    CHECK_FALSE(damaged.divergence);
    CHECK_THAT(damaged.error, mentions("a.replay is damaged after tick"));
}

TEST_CASE("a folder is verified in order, and one bad file does not hide the rest") {
    const ReplayFolder folder;
    CHECK_THROWS_WITH(verify_replays<Derby<Edition::first>>(folder.path()), mentions("no .replay file"));
    folder.add("d/deep.replay", first(), 2);
    folder.add("c.replay", first(), 3);
    CHECK(verify_replays<Derby<Edition::first>>(folder.path()));

    damage(folder.add("a.replay", first()));
    CHECK(verify_all(first(), find_replays({folder.path()})).exit_status() == exit_failure);

    folder.add("b.replay", derby<Edition::new_constant>());
    std::string order;
    const auto note = [&](const Verdict& verdict) { order += to_string(verdict).substr(0, 2); };
    const Verdicts verdicts = verify_all(first(), find_replays({folder.path()}), {.threads = 3, .on_verdict = note});
    CHECK(order == "ERDEokok");
    CHECK(summarize(verdicts) == "4 replays: 2 ok, 1 with a desync, 1 with an error");
    CHECK(verdicts.exit_status() == exit_desync);
}

TEST_CASE("diff finds the first tick and fields at which two recordings differ") {
    const ReplayFolder folder;
    const Rules& rules = *first().rules;
    const auto plain = folder.add("plain.replay", first());
    CHECK(diff_replays(rules, plain, folder.add("same.replay", first())));

    SECTION("by re-simulating, if this build can reproduce both") {
        MatchInputs inputs = play_bots(rules, {.ticks = 600});
        add_entry(inputs.turns[122], {EntryKind::presence, 1, encode(false)});
        record(rules, inputs, NewFile{folder.path() / "other.replay"});
        CHECK(to_string(diff_replays(rules, plain, folder.path() / "other.replay").divergence.value()) ==
              "at tick 123, the recordings differ\n"
              "  players[1].connected   A true   B false\n"
              "  likely cause: the inputs of this tick differ");
    }
    SECTION("by their keyframes, if it cannot") {
        const Verdict verdict = diff_replays(rules, plain, folder.add("b.replay", derby<Edition::new_constant>()));
        CHECK_THAT(to_string(verdict), mentions("at tick 250") && mentions("tick 300:\n  distance[1]") &&
                                           mentions("the same inputs gave another result"));
    }
    SECTION("by the fields that they share") {
        const Verdict verdict = diff_replays(rules, plain, folder.add("b.replay", derby<Edition::no_strides>()));
        CHECK_THAT(to_string(verdict), mentions("at tick 300") && mentions("in B, strides was removed"));
    }
}

TEST_CASE("a state is read from a replay only if it is the one recorded") {
    const ReplayFolder folder;
    ReplayReader replay{folder.add("a.replay", first())};
    const auto tick_of = [&](const GameUnderTest& game, Tick tick) {
        const auto state = recorded_state(*game.rules, replay, tick);
        return state ? first().rules->load(*state)->tick() : -1;
    };
    CHECK(tick_of(first(), 260) == 260);
    CHECK(tick_of(derby<Edition::new_version>(), 260) == 260);
    CHECK(tick_of(derby<Edition::new_constant>(), 260) == -1);
    CHECK(tick_of(derby<Edition::new_field>(), 300) == 300);
    CHECK_THROWS_WITH(tick_of(first(), 601), mentions("has ticks 0 to 600, not 601"));
}

TEST_CASE("a report that starts in mid-match is still a test after a key or a field is added") {
    const Rules& rules = *first().rules;
    const MatchInputs inputs = play_bots(rules, {.ticks = 600});
    DesyncReport report{.tick = 600, .history = {.header = inputs.header, .first_tick = 200}};
    const auto simulation = inputs.start(rules);
    for (const Bytes& turn : inputs.turns) {
        if (simulation->tick() == 200) simulation->save(report.history.snapshot);
        simulation->step(turn);
        simulation->save(report.server_state);
        if (simulation->tick() > 200) report.history.turns.push_back({turn, hash_bytes(report.server_state)});
    }
    const ScratchFolder folder;
    const auto path = save_report(folder.path(), report);

    for (const GameUnderTest& edition : {derby<Edition::new_key>(), derby<Edition::new_field>()}) {
        const Verdict verdict = verify(edition, path, {.wait_for_clock = false});
        CHECK(verdict);
        CHECK(verdict.first_tick == 200);

        ReplayReader reader{path};
        const MatchInputs migrated = read_inputs(*edition.rules, reader);
        const auto again = migrated.start(*edition.rules);
        for (const Bytes& turn : migrated.turns) again->step(turn);
        Bytes state;
        again->save(state);
        CHECK(diff_shared_fields(rules.info().state, report.server_state, edition.rules->info().state, state).total ==
              0);
    }
    CHECK_THAT(
        verify(derby<Edition::new_constant>(), path, {.wait_for_clock = false}).error,
        mentions("leaves the server's history at tick 250 (distance[1])") && mentions("raise the game's version"));
    ReplayReader reader{path};
    CHECK_THROWS_WITH(diff_report(reader), mentions("lacks the client's state"));
}

}  // namespace instep::test
