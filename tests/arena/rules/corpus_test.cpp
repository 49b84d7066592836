#include <set>

#include <instep/arena/arena.hpp>
#include <instep/common/replay_player.hpp>
#include <instep/desync/testing.hpp>

#include "replay/replay_reader.hpp"
#include "support/catch.hpp"

namespace instep::test {
namespace {

using namespace arena;

/// What the replays have shown so far.
struct Coverage {
    void add(const Simulation<Arena>& simulation, std::size_t players_before) {
        const Arena& game = simulation.game();
        scenes.insert(game.scenes.is<Start>() ? 0 : game.scenes.is<Wave>() ? 1 : game.scenes.is<Scoreboard>() ? 2 : 3);
        for (const Arena::Effect& effect : simulation.effects()) {
            effects.insert(effect.kind);
            if (effect.kind == Arena::Effect::Kind::monster_death) monsters_killed.insert(effect.monster);
            if (effect.kind == Arena::Effect::Kind::pickup) items_taken.insert(effect.item);
        }
        late_joins += simulation.tick() > 1 && simulation.players().size() > players_before ? 1 : 0;
        leaves += simulation.players().size() < players_before ? 1 : 0;
        most_objects = std::max(most_objects, game.world.size());
    }

    std::set<int> scenes;
    std::set<Arena::Effect::Kind> effects;
    std::set<MonsterKind> monsters_killed;
    std::set<ItemKind> items_taken;
    int late_joins = 0;
    int leaves = 0;
    std::size_t most_objects = 0;
};

}  // namespace

TEST_CASE("every replay and report in tests/replays verifies") {
    CHECK(verify_replays<Arena>("tests/replays"));
}

TEST_CASE("Arena passes every check for nondeterminism", "[long]") {
    CHECK(check_determinism<Arena>({.ticks = 3600}));
    CHECK(check_determinism<Arena>({.ticks = 120, .players = 8, .settings = {{"monsters", "2000"}}}));
}

TEST_CASE("the corpus shows every scene, monster and item, joins, leaves and 10,000 objects, and is small", "[long]") {
    const GameRules<Arena> rules;
    Coverage seen;
    std::uintmax_t bytes = 0;
    for (const auto& file : find_replays({"tests/replays"})) {
        if (ReplayReader{file}.evidence()) continue;
        bytes += std::filesystem::file_size(file);
        ReplayPlayer player{rules, file};
        const auto& simulation = static_cast<const Simulation<Arena>&>(player.simulation());
        for (std::size_t before = 0; player.step(); before = simulation.players().size()) seen.add(simulation, before);
    }
    CHECK(seen.scenes.size() == 4);
    CHECK(seen.effects.size() == static_cast<std::size_t>(Arena::Effect::Kind::count));
    CHECK(seen.monsters_killed.size() == static_cast<std::size_t>(MonsterKind::count));
    CHECK(seen.items_taken.size() == static_cast<std::size_t>(ItemKind::count));
    CHECK(seen.late_joins > 0);
    CHECK(seen.leaves > 0);
    CHECK(seen.most_objects >= 10'000);
    CHECK(bytes < 1'000'000);
}

}  // namespace instep::test
