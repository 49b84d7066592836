#include <instep/common/value_json.hpp>

#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "support/catch.hpp"

namespace instep::test {

// The file is a report of a race between two bots. It must never be made anew: if this test fails, so will users'
// files.
TEST_CASE("a file of format version 1 stays readable") {
    ReplayReader reader{"tests/common/replay/version-1.replay"};
    const MatchHeader& header = reader.header();
    CHECK(header.game.identity.name == "race");
    CHECK(header.match == "final");
    CHECK(header.build == "test");
    CHECK(header.seed == 9);
    CHECK(header.tick_rate == 60);
    CHECK(reader.evidence().value().seat == 1);
    CHECK(reader.evidence().value().build == "windows");

    Bytes turns;
    while (reader.next()) append(turns, reader.turn());
    CHECK(turns.size() == 440);
    CHECK(hash_text(hash_bytes(turns)) == "99bf5e4c5566bc38");
    CHECK(hash_text(reader.hash()) == "3bf560b5d7abbc33");
    CHECK_THAT(to_json(header.game.state, reader.keyframe()),
               mentions(R"({"tick": 600,)") && mentions(R"("distance": [51.59001)"));
}

}  // namespace instep::test
