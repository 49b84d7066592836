#include <thread>

#include <instep/desync/testing.hpp>

#include "check/memory_conditions.hpp"
#include "games/local_faults.hpp"
#include "live_match.hpp"
#include "other_machine.hpp"
#include "support/catch.hpp"

namespace instep::test {
namespace {

const CheckOptions without_waiting{.wait_for_clock = false};

struct Fault {
    GameUnderTest broken;
    GameUnderTest mended;
};

template <class G>
GameUnderTest with_drawing() {
    if constexpr (requires(const G& game) { game.draw(); }) return game_under_test<G>(&G::draw);
    return game_under_test<G>();
}

template <template <bool> class G>
Fault fault() {
    return {with_drawing<G<false>>(), with_drawing<NextVersion<G<true>>>()};
}

using Surroundings = std::function<void(const std::function<void()>& step)>;

void plainly(const std::function<void()>& step) {
    step();
}

/// The game on a machine that takes each step in these surroundings.
std::shared_ptr<const Rules> elsewhere(const GameUnderTest& game, const Surroundings& surroundings) {
    const auto step = [surroundings](AnySimulation& simulation, ByteView turn) {
        surroundings([&] { simulation.step(turn); });
    };
    return std::make_shared<OtherMachine>(game.rules, game.rules->info(), step);
}

void expect_check_to_name(const Fault& fault, const std::string& trial, const std::string& field,
                          const std::string& cause) {
    const Verdict verdict = check(fault.broken, BotMatch{.ticks = 300}, without_waiting);
    INFO(verdict);
    REQUIRE(verdict.divergence);
    CHECK(verdict.divergence->check == trial);
    CHECK(verdict.divergence->field() == field);
    CHECK_THAT(verdict.divergence->likely_cause, mentions(cause));
    CHECK(check(fault.mended, BotMatch{.ticks = 300}, without_waiting));
}

/// The fault's whole life: it desyncs a live match, and the report fails until the fault is mended.
void expect_report_to_go_from_red_to_green(const Fault& fault, const std::string& field,
                                           const Surroundings& surroundings = plainly,
                                           const CheckOptions& options = without_waiting) {
    const LiveMatch live{fault.broken, elsewhere(fault.broken, surroundings)};
    REQUIRE_THAT(live.field(), mentions(field));

    const auto report = live.save_first_report();
    const Verdict red = verify(fault.broken, report, options);
    INFO(red);
    REQUIRE(red.divergence);
    CHECK_THAT(red.divergence->field(), mentions(field));
    CHECK(verify(fault.mended, report, options));

    const LiveMatch mended{fault.mended, elsewhere(fault.mended, surroundings)};
    CHECK(mended.log().desyncs.empty());
    CHECK(mended.match.client_log(3).ticks_checked > 500);
}

}  // namespace

TEST_CASE("a member missing from serialize is caught, and the fix may add it") {
    expect_check_to_name(fault<MissingMember>(), "restored", "heat", "missing from serialize");
    const Fault missing = fault<MissingMember>();
    const LiveMatch live{missing.broken, nullptr};
    CHECK(live.field() == "damage");
    const auto report = live.save_first_report();
    CHECK(verify(missing.broken, report, without_waiting).divergence.value().field() == "heat");
    CHECK(verify(missing.mended, report, without_waiting));
}

TEST_CASE("a missing member is caught even if it was set long before the report begins") {
    const Fault setup = fault<MissingSetup>();
    const LiveMatch live{setup.broken, nullptr, std::chrono::seconds{90}};
    REQUIRE(live.field() == "damage");
    REQUIRE(live.log().reports.at(0)->history.first_tick > 0);

    const auto report = live.save_first_report();
    CHECK_THAT(to_string(verify(setup.broken, report, without_waiting)),
               mentions("DESYNC") && mentions("\n  strength ") && mentions("missing from serialize"));
    CHECK(verify(setup.mended, report, without_waiting));
}

TEST_CASE("a static counter is caught") {
    expect_check_to_name(fault<StaticCounter>(), "twin", "last_id", "a static or global variable that it changes");
    expect_report_to_go_from_red_to_green(fault<StaticCounter>(), "last_id");
}

TEST_CASE("a call of rand is caught") {
    expect_check_to_name(fault<LibraryRand>(), "twin", "loot", "step calls rand()");
    expect_report_to_go_from_red_to_green(fault<LibraryRand>(), "loot");
}

TEST_CASE("drawing that changes what step reads is caught") {
    expect_check_to_name(fault<DrawingThatWrites>(), "drawn", "swing", "drawing");
    expect_report_to_go_from_red_to_green(fault<DrawingThatWrites>(), "swing");
}

// Here and below, [long] keeps a test from the sanitizers, whose allocator takes no hints.
TEST_CASE("an uninitialised field is caught", "[long]") {
    expect_check_to_name(fault<UninitialisedField>(), "filled", "bullets[0].bounces", "not initialised");
    expect_report_to_go_from_red_to_green(fault<UninitialisedField>(), "].bounces",
                                          [](const auto& step) { detail::run_in({.fill = 0xAB}, step); });
}

// Only an allocator that reuses the block freed last can be steered, and glibc's is the one known to.
#ifdef __GLIBC__
TEST_CASE("ordering by address is caught", "[long]") {
    expect_check_to_name(fault<PointerOrder>(), "placed", "first_hit", "by its address");
    bool descending = false;
    expect_report_to_go_from_red_to_green(fault<PointerOrder>(), "first_hit", [&](const auto& step) {
        descending = !descending;
        detail::run_in({.descending = descending}, step);
    });
}
#endif

TEST_CASE("reading the wall clock is caught, even one that counts whole seconds") {
    // The real clock is the fault, so here a real second must pass.
    bool has_waited = false;
    const auto wait_once = [&](const auto& step) {
        if (!std::exchange(has_waited, true)) std::this_thread::sleep_for(std::chrono::milliseconds{1020});
        step();
    };
    expect_report_to_go_from_red_to_green(fault<WallClock>(), "seconds", wait_once, {});
}

TEST_CASE("a copy that leaves a member out is caught") {
    expect_check_to_name(fault<PartialCopy>(), "rolled-back", "fuel", "copying");
}

TEST_CASE("a serialize that branches is caught") {
    expect_check_to_name(fault<BranchingSerialize>(), "serialize", "", "unconditionally");
}

TEST_CASE("a failed check reads as the tick, the field and the likely cause") {
    const Verdict verdict = check_determinism<PartialCopy<false>>({}, without_waiting);
    CHECK_FALSE(verdict);
    CHECK(to_string(verdict) ==
          "DESYNC  tiny with bots, seed 1: at tick 1, a run that is rolled back and replayed differs\n"
          "  fuel   plain -1   rolled-back -5\n"
          "  likely cause: copying the game leaves something out or shares it, through a pointer or a "
          "hand-written copy");
}

}  // namespace instep::test
