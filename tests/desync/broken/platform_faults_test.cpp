// These need verifiers built by other toolchains, so they are hidden, and scripts/matrix.sh runs them.

#include <instep/desync/detail/verify.hpp>

#include "check/other_process.hpp"
#include "games/platform_games.hpp"
#include "live_match.hpp"
#include "os/program.hpp"
#include "other_machine.hpp"
#include "support/catch.hpp"

namespace instep::test {
namespace {

/// One game in this build, and in the one that an environment variable gives the command for.
struct TwoBuilds {
    TwoBuilds(const std::string& name, bool mended, const std::string& variable)
        : game{platform_game(name, mended)},
          command{environment_variable(variable).value() + ' ' + name + (mended ? " mended" : " broken")} {}

    [[nodiscard]] CheckOptions comparing() const { return {.against = {command}, .wait_for_clock = false}; }

    /// A client whose every step really is taken by the other build.
    [[nodiscard]] std::shared_ptr<const Rules> other_client() const {
        const auto step = [rules = game.rules, tool = command](AnySimulation& simulation, ByteView turn) {
            detail::TraceRequest request{.identity = rules->info().identity,
                                         .turns = {Bytes(turn.begin(), turn.end())}};
            simulation.save(request.snapshot);
            simulation.assign(*rules->load(detail::ask_process(tool, request).outcome.state));
        };
        detail::TraceAnswer answer = detail::ask_process(command, {});
        answer.game.build = answer.build;
        return std::make_shared<OtherMachine>(game.rules, answer.game, step);
    }

    GameUnderTest game;
    std::string command;
};

void expect_report_to_go_from_red_to_green(const std::string& name, const std::string& field, const char* variable) {
    const TwoBuilds broken{name, false, variable};
    const LiveMatch live{broken.game, broken.other_client()};
    REQUIRE_THAT(live.field(), mentions(field));
    const auto report = live.save_first_report();
    CHECK_THAT(verify(broken.game, report, {.wait_for_clock = false}).error, mentions("add --against"));

    const Verdict red = verify(broken.game, report, broken.comparing());
    INFO(red);
    REQUIRE(red.divergence);
    CHECK(red.divergence->check == "build");
    CHECK_THAT(red.divergence->field(), mentions(field));

    const TwoBuilds mended{name, true, variable};
    CHECK(verify(mended.game, report, mended.comparing()));
}

}  // namespace

TEST_CASE("iterating over an unordered container is caught against libc++", "[.platforms]") {
    expect_report_to_go_from_red_to_green("UnorderedIteration", "hit_order", "INSTEP_CLANG_GAMES");
}

TEST_CASE("std::sort with ties is caught against libc++", "[.platforms]") {
    expect_report_to_go_from_red_to_green("SortWithTies", "ranking[", "INSTEP_CLANG_GAMES");
}

TEST_CASE("two draws in one argument list are caught against clang", "[.platforms]") {
    expect_report_to_go_from_red_to_green("TwoDraws", "spawn.x", "INSTEP_CLANG_GAMES");
}

TEST_CASE("the sign of char is caught against aarch64", "[.platforms]") {
    expect_report_to_go_from_red_to_green("CharSign", "position", "INSTEP_AARCH64_GAMES");
}

TEST_CASE("sinf is caught against Windows", "[.platforms]") {
    expect_report_to_go_from_red_to_green("LibrarySine", "swell", "INSTEP_MINGW_GAMES");
}

TEST_CASE("a long in the state is refused at the handshake with Windows, and check names it", "[.platforms]") {
    const TwoBuilds broken{"LongWidth", false, "INSTEP_MINGW_GAMES"};
    const LiveMatch live{broken.game, broken.other_client()};
    CHECK_THAT(live.log().refusals.at(0).text, mentions("fingerprint"));
    CHECK_THAT(to_string(check(broken.game, BotMatch{}, broken.comparing())), mentions("gold was int64 and is int32"));

    const TwoBuilds mended{"LongWidth", true, "INSTEP_MINGW_GAMES"};
    CHECK(check(mended.game, BotMatch{}, mended.comparing()));
}

}  // namespace instep::test
