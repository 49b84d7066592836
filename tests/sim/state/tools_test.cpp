#include <instep/sim/detail/settings.hpp>
#include <instep/sim/detail/state_diff.hpp>
#include <instep/sim/game_rules.hpp>

#include "lockstep/bot.hpp"
#include "lockstep/fault.hpp"
#include "state/migrate.hpp"
#include "support/catch.hpp"
#include "support/race.hpp"
#include "zoo.hpp"

namespace instep::test {
namespace {

struct Orders {
    std::vector<Beast> moves;
    std::optional<std::string> say;
    std::uint8_t squad = 0;

    [[nodiscard]] Orders guess() const { return {.squad = squad}; }
    bool merge(const Orders& /*newer*/) { return false; }
    void validate() const {
        if (squad > 3) throw DecodeError{"no such squad"};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(moves), CEREAL_NVP(say), CEREAL_NVP(squad));
    }
};

struct Keeper {
    static constexpr std::string_view name = "keeper";
    static constexpr int version = 1;
    using Input = Orders;

    struct Settings {
        std::string title = "zoo";
        Beast first;
        std::array<std::int8_t, 2> handicaps{};
        bool night = false;

        void validate() const {
            if (title.empty()) throw DecodeError{"the title is empty"};
        }

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(title), CEREAL_NVP(first), CEREAL_NVP(handicaps), CEREAL_NVP(night));
        }
    };

    Settings settings;
    std::uint8_t even = 0;
    bool open = false;

    void step(Step<Input>& /*step*/) {}
    void validate() const {
        if (even % 2 != 0) throw DecodeError{"odd"};
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(even), CEREAL_NVP(open));
    }
};

struct NewBeast {
    Fixed armor = 5_fx;
    Vec2 position;
    std::uint8_t id = 9;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(armor), CEREAL_NVP(position), CEREAL_NVP(id));
    }
};

template <class To, class From>
To migrated(const From& value) {
    return decode<To>(migrate(describe<From>(), encode(value), describe<To>(), encode(To{})));
}

template <class G>
StateDiff injected_difference() {
    const GameRules<G> rules;
    const Simulation<G> simulation = rules.simulate(1);
    Bytes faulty;
    with_injected_fault(rules, simulation)->save(faulty);
    return diff_states(rules.info().state, encode(simulation.state()), faulty);
}

}  // namespace

TEST_CASE("random keys change about five times a second, and go down only with a press") {
    const GameRules<Race> rules;
    const auto simulation = rules.simulate(1, GENERATE(30, 144));
    Bot bot{rules, 7};
    Bot twin{rules, 7};
    Race::Input previous;
    int changes = 0;
    for (int tick = 0; tick < 100 * simulation.tick_rate(); ++tick) {
        const auto input = decode<Race::Input>(bot.next(simulation, 0));
        REQUIRE(input == decode<Race::Input>(twin.next(simulation, 0)));
        if (input.is_held(Key::space) && !previous.is_held(Key::space)) REQUIRE(input.was_pressed(Key::space));
        changes += input == previous.guess() ? 0 : 1;
        previous = input;
    }
    CHECK(changes > 420);
    CHECK(changes < 580);
}

TEST_CASE("random inputs of any type are valid, and reach every field") {
    const GameRules<Keeper> rules;
    const auto simulation = rules.simulate(1);
    Bot bot{rules, 3};
    std::set<int> squads;
    std::set<Mood> moods;
    int sayings = 0;
    for (int tick = 0; tick < 6000; ++tick) {
        const auto orders = decode<Orders>(bot.next(simulation, 0));
        squads.insert(orders.squad);
        for (const Beast& move : orders.moves) moods.insert(move.mood);
        sayings += orders.say ? 1 : 0;
    }
    CHECK(squads.size() == 4);
    CHECK(moods.size() == 3);
    CHECK(sayings > 20);
}

TEST_CASE("an injected fault changes one game field by the least that still loads") {
    CHECK(injected_difference<Race>() == StateDiff{{{"distance[0]", "0.00000", "0.00002", ""}}, 1});
    CHECK(injected_difference<Keeper>() == StateDiff{{{"open", "false", "true", ""}}, 1});
}

TEST_CASE("settings are set by name from text") {
    const GameRules<Keeper> rules;
    const std::vector<Setting> changes{parse_setting("title=a=b é"), parse_setting("first.position.y=1.5"),
                                       parse_setting("first.mood=2"), parse_setting("handicaps[1]=-128"),
                                       parse_setting("night=true")};
    const Bytes bytes = make_settings(rules, changes);
    const auto settings = decode<Keeper::Settings>(bytes);
    CHECK(settings.title == "a=b é");
    CHECK(settings.first.position.y.raw() == 98304);
    CHECK(settings.first.mood == Mood::asleep);
    CHECK(settings.handicaps[1] == -128);
    CHECK(settings.night);
    CHECK(make_settings(rules, list_settings(rules.info().settings, bytes)) == bytes);
}

TEST_CASE("a wrong setting is refused with what would be right") {
    const GameRules<Keeper> rules;
    const auto set = [&](const char* text) { return make_settings(rules, {parse_setting(text)}); };
    CHECK_THROWS_WITH(set("night"), mentions("name=value"));
    CHECK_THROWS_WITH(set("nite=true"), mentions("no setting named \"nite\"; this game has title, first.id,"));
    CHECK_THROWS_WITH(set("night=1"), mentions("true or false"));
    CHECK_THROWS_WITH(set("handicaps[0]=128"), mentions("from -128 to 127, not \"128\""));
    CHECK_THROWS_WITH(set("first.id=-1"), mentions("from 0 to 4294967295"));
    CHECK_THROWS_WITH(set("first.mood=3"), mentions("from 0 to 2"));
    CHECK_THROWS_WITH(set("first.position.x=1,5"), mentions("a decimal"));
    CHECK_THROWS_WITH(set("title="), mentions("refuses these settings: the title is empty"));
    CHECK_THROWS_WITH(make_settings(GameRules<Race>{}, {{"lives", "3"}}), mentions("this game has none"));
}

TEST_CASE("values move between schemas by the names of their fields and keys") {
    const auto beast = migrated<NewBeast>(Beast{7, {1_fx, 2_fx}, Mood::angry});
    CHECK(encode(beast) == encode(NewBeast{5_fx, {1_fx, 2_fx}, 7}));
    CHECK(migrated<NewBeast>(Beast{256}).id == 9);
    CHECK(encode(migrated<std::vector<NewBeast>>(std::vector<Beast>{{7}})) == encode(std::vector{NewBeast{{}, {}, 7}}));
    CHECK(migrated<Fixed>(std::int32_t{-3}) == -3_fx);
    CHECK(migrated<std::int64_t>(std::int8_t{-128}) == -128);
    CHECK(migrated<std::uint8_t>(std::int8_t{-1}) == 0);
    CHECK(encode(migrated<Zoo>(Zoo{.target = Vec2{}, .prize = "cup"})) ==
          encode(Zoo{.target = Vec2{}, .prize = "cup"}));

    Keys<Key::w, Key::space> keys;
    keys.set(Key::space, true, true);
    const auto rebound = migrated<Keys<Key::space, Key::a, Key::w>>(keys);
    CHECK(rebound.was_pressed(Key::space));
    CHECK_FALSE(rebound.is_active(Key::a));
    CHECK_FALSE(rebound.is_active(Key::w));
}

TEST_CASE("the changes between two schemas are named") {
    CHECK(schema_changes(describe<Zoo>(), describe<Zoo>()).empty());
    CHECK(schema_changes(describe<std::vector<Beast>>(), describe<std::vector<NewBeast>>()) ==
          std::vector<std::string>{"[].armor was added", "[].id was uint32 and is uint8", "[].mood was removed"});
}

}  // namespace instep::test
