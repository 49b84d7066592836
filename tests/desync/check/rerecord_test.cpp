#include "check/rerecord.hpp"

#include <instep/desync/detail/verify.hpp>

#include "derby.hpp"
#include "support/catch.hpp"

namespace instep::test {
namespace {

/// What re-recording a replay of the first edition says. The result must verify, and then need no more.
std::string rerecorded_by(const GameUnderTest& edition) {
    const ReplayFolder folder;
    const auto replay = folder.add("a.replay", derby<Edition::first>());
    const Rerecording result = rerecord(*edition.rules, replay);

    const Verdict verdict = verify(edition, replay);
    CHECK(verdict);
    CHECK(verdict.tick == 600);
    CHECK_FALSE(rerecord(*edition.rules, replay).rewritten);
    CHECK(std::distance(std::filesystem::directory_iterator{folder.path()}, {}) == 1);
    return to_string(result, "a");
}

}  // namespace

TEST_CASE("re-recording under the same rules leaves a replay alone") {
    CHECK(rerecorded_by(derby<Edition::first>()) == "same     a");
}

TEST_CASE("re-recording after a changed constant names the tick and the field") {
    CHECK_THAT(rerecorded_by(derby<Edition::new_constant>()),
               mentions("CHANGED  a: at tick 250, values change; at the keyframe of tick 300:\n  distance[1]   was "));
}

TEST_CASE("re-recording after an added field, key or version shows that nothing else changed") {
    const std::string harmless = "CHANGED  a: every old field keeps its values";
    CHECK(rerecorded_by(derby<Edition::new_version>()) == harmless);
    CHECK(rerecorded_by(derby<Edition::new_field>()) == harmless + "\n  cheers was added");
    CHECK(rerecorded_by(derby<Edition::new_key>()) ==
          harmless + "\n  players[].input.held.b was added\n  players[].input.pressed.b was added");
}

TEST_CASE("re-recording after a removed field can place a change only between keyframes") {
    CHECK_THAT(rerecorded_by(derby<Edition::no_strides>()),
               mentions("at tick 201 or later, values change; at the keyframe of tick 300:\n  distance[1]") &&
                   mentions("strides was removed"));
}

TEST_CASE("a damaged replay is not re-recorded") {
    const ReplayFolder folder;
    const auto replay = folder.add("a.replay", derby<Edition::first>());
    damage(replay);
    const auto written = std::filesystem::last_write_time(replay);
    CHECK_THROWS_WITH(rerecord(*derby<Edition::new_field>().rules, replay), mentions("damaged"));
    CHECK(std::filesystem::last_write_time(replay) == written);
    CHECK(std::distance(std::filesystem::directory_iterator{folder.path()}, {}) == 1);
}

}  // namespace instep::test
