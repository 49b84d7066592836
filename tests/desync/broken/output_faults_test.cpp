#include "games/output_faults.hpp"

#include <instep/desync/testing.hpp>

#include "support/catch.hpp"

namespace instep::test {
namespace {

/// What `check` finds in the broken game. The mended one must pass.
template <template <bool> class G>
Divergence fault_of(const BotMatch& match = {.ticks = 300}) {
    CHECK(check_determinism<G<true>>(match, {.wait_for_clock = false}));
    return check_determinism<G<false>>(match, {.wait_for_clock = false}).divergence.value();
}

struct WrapsOnPurpose : Overflow<false> {
    static constexpr bool allow_overflow = true;
};

}  // namespace

TEST_CASE("an unsaved member is caught when it is written, long before anything reads it") {
    const Divergence divergence = fault_of<UnsavedScore>();
    CHECK(divergence.field() == "score[1]");
    CHECK(divergence.tick < 60);
}

TEST_CASE("effects and results are compared too") {
    CHECK(fault_of<ScratchThatLasts>().field() == "effects()[0].y");
    const Divergence in_result = fault_of<ScratchThatLasts>({.ticks = 300, .settings = {{"emits", "false"}}});
    CHECK(in_result.field() == "result()");
    CHECK_THAT(in_result.likely_cause, mentions("Scratch"));
}

TEST_CASE("a race is said not to repeat, whichever trial meets it first") {
    CHECK(check_determinism<RacingThreads<true>>({.ticks = 60}, {.wait_for_clock = false}));
    const Divergence divergence =
        check_determinism<RacingThreads<false>>({}, {.wait_for_clock = false}).divergence.value();
    CHECK(divergence.field() == "winner");
    CHECK_THAT(divergence.likely_cause, mentions("threads race"));
}

TEST_CASE("an overflow is named by tick, operation and field, unless the game allows it") {
    const Divergence divergence = fault_of<Overflow>();
    CHECK(divergence.tick == 40);
    CHECK(divergence.field() == "damage");
    CHECK_THAT(divergence.summary, mentions("400 * 100 is 40000, which became -25536"));
    CHECK(check_determinism<WrapsOnPurpose>({.ticks = 300}, {.wait_for_clock = false}));
}

TEST_CASE("outside the tool, a check says that it has tried no fresh process") {
    CHECK_THAT(to_string(check_determinism<Overflow<true>>({.ticks = 60}, {.wait_for_clock = false})),
               mentions("own_tool"));
}

}  // namespace instep::test
