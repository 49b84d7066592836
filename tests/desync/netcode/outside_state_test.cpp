#include <future>

#include <instep/desync/testing.hpp>

#include "state/document.hpp"
#include "support.hpp"
#include "support/dogfight.hpp"
#include "support/engines.hpp"

using namespace instep;
using namespace instep::test;

namespace {

using Plain = Driven<{}>;
using Summed = Driven<{.has_checksum = true}>;
using Global = Driven<{.uses_globals = true}>;

const CheckOptions quickly{.wait_for_clock = false};

template <class G>
void play_with_late_join() {
    VirtualMatch<G> match{{.seed = 3, .link = links::wifi, .frames_per_second = 60}};
    match.run_for(13s);
    const std::size_t late = match.add_client({.session = {.bot = 5}, .frames_per_second = 60});
    match.run_for(3s);
    for (std::size_t client = 0; client <= late; ++client) check_in_sync(match, client);
    CHECK(is_live(match, late));
    CHECK(match.client(0).stats().rollbacks > 0);
    CHECK(check_determinism<G>({.ticks = 300}, quickly));
}

template <class G>
Divergence divergence_of() {
    return check_determinism<G>({.ticks = 100}, quickly).divergence.value();
}

struct OnlyObjects : Dogfight {
    void serialize(auto& archive) { archive(CEREAL_NVP(objects)); }
};

struct Forgetful : Missile {
    std::int32_t age = 0;
    void update(Dogfight& /*game*/, StepContext& /*step*/) override { ++age; }
};

struct ForgetfulFight : Dogfight {
    ForgetfulFight() { objects.push_back(std::make_shared<Forgetful>()); }
};

}  // namespace

CEREAL_REGISTER_TYPE_WITH_NAME(Forgetful, "Forgetful")

TEST_CASE("a game of pointers, and each kind of engine, is predicted, joined late and passes check") {
    play_with_late_join<Dogfight>();
    play_with_late_join<Plain>();
    play_with_late_join<Summed>();
    play_with_late_join<Global>();
}

TEST_CASE("a desync in an object is named and repaired") {
    VirtualMatch<OnlyObjects> match{{.clients = 1, .session = {.inject_desync = 100}}};
    match.run_for(4s);
    CHECK(match.server_log().desyncs.at(0).diff.fields.at(0).path == "objects[0]<Plane>.position.x");
    CHECK(match.client(0).stats().snapshots == 2);
    CHECK(is_live(match, 0));
}

TEST_CASE("check finds a member of a registered class that is not saved") {
    CHECK_THAT(divergence_of<ForgetfulFight>().field(), mentions("objects[2]<Forgetful>.(a member after fuel)"));
}

TEST_CASE("an engine with a checksum is neither saved nor restored while a match goes on") {
    VirtualMatch<Summed> match;
    match.run_for(2s);
    Summed::Engine::saves = Summed::Engine::loads = 0;
    match.run_for(20s);
    check_in_sync(match, 0);
    CHECK(Summed::Engine::saves == 2);  // The server's checkpoints.
    CHECK(Summed::Engine::loads == 0);
}

TEST_CASE("each tick is shown once and in order, and with no wrong guess the engine is never restored") {
    for (const int window : {0, 12}) {
        VirtualMatch<Summed> match{{.clients = 1, .frames_per_second = 45, .session = {.prediction_window = window}}};
        match.run_for(3s);
        Summed::shown.clear();
        Summed::Engine::loads = 0;
        match.run_for(5s);
        REQUIRE(Summed::shown.size() > 290);
        CHECK(std::ranges::adjacent_find(Summed::shown, [](Tick a, Tick b) { return b != a + 1; }) ==
              Summed::shown.end());
        CHECK(Summed::Engine::loads == 0);
    }
}

TEST_CASE("a desync in an engine is named by its view, and its hash follows from its snapshot") {
    const GameRules<Summed> rules;
    std::array<Bytes, 2> snapshots;
    for (std::uint64_t seed = 0; Bytes& snapshot : snapshots) {
        auto simulation = rules.simulate(++seed);
        for (int tick = 0; tick < 9; ++tick) simulation.step({});
        const std::uint64_t hash = simulation.save_and_hash(snapshot);
        CHECK(hash == hash_snapshot(rules.info().state, snapshot));
    }
    CHECK(diff_states(rules.info().state, snapshots[0], snapshots[1]).fields.at(0).path == "engine.view.place");

    VirtualMatch<Summed> match{{.clients = 1, .session = {.inject_desync = 100}}};
    match.run_for(4s);
    CHECK(match.server_log().reports.size() == 1);
    CHECK(is_live(match, 0));
}

TEST_CASE("matches on several threads share an engine in globals") {
    const GameRules<Global> rules;
    const auto play = [&](std::uint64_t seed) {
        auto simulation = rules.simulate(seed);
        for (int tick = 0; tick < 5000; ++tick) simulation.step({});
        return simulation.hash();
    };
    auto other = std::async(std::launch::async, play, 2);
    const std::uint64_t together = play(1);
    const std::uint64_t other_together = other.get();
    CHECK(other_together == play(2));
    CHECK(together == play(1));
    CHECK(together != other_together);
}

TEST_CASE("check names an engine that loads too little, has a useless checksum or depends on being shown") {
    const Divergence forgets = divergence_of<Driven<{.forgets_speed = true}>>();
    CHECK(forgets.field() == "engine");
    CHECK_THAT(to_string(forgets), mentions("load leaves something out"));
    CHECK(divergence_of<Driven<{.has_checksum = true, .has_constant_checksum = true}>>().field() == "engine.checksum");
    CHECK(divergence_of<Driven<{.reads_shown = true}>>().check == "shown");
}
