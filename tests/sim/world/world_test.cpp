#include <string>

#include <instep/sim/scenes.hpp>

#include "support/catch.hpp"
#include "toys.hpp"

using namespace instep;
using namespace instep::toys;
using Labels = std::vector<std::int32_t>;

TEST_CASE("objects update and draw by group, and then in order of spawning") {
    Table table;
    table.world.spawn(Dart{{1, at(100)}});
    table.world.spawn(Ball{{2, at(200)}});
    table.world.spawn(Crate{{3, at(300)}});
    table.world.spawn(Ball{{4, at(400)}});
    table.tick();
    Labels drawn;
    table.world.for_each([&](const Toy& toy) { drawn.push_back(toy.label); });
    CHECK(table.log.updates == Labels{2, 4, 3, 1});
    CHECK(drawn == Labels{2, 4, 3, 1});
    CHECK(table.world.size() == 4);
}

TEST_CASE("spawning and removing during an update moves no object and skips none") {
    Table table;
    const auto first = table.world.spawn(Ball{{1, at(100)}});
    const auto second = table.world.spawn(Ball{{2, at(200)}});
    table.world.spawn(Ball{{3, at(300)}});
    table.log.on_update = [&](std::int32_t label) {
        if (label != 1) return;
        const Ball* self = table.world.find(first);
        for (int index = 0; index < 100; ++index) table.world.spawn(Ball{{9, at(400 + 20 * index)}});
        CHECK(table.world.find(first) == self);
        table.world.remove(*table.world.find(second));
        table.world.remove(*self);
        table.world.remove(*self);
        CHECK(table.world.is_removed(*self));
    };
    table.tick();
    CHECK(table.log.updates == Labels{1, 3});
    CHECK(table.world.all<Ball>().size() == 101);
    CHECK(table.world.all<Ball>().front().label == 3);
}

TEST_CASE("an id finds its object until it is removed, and then never another") {
    Table table;
    CHECK(table.world.find(Id<Ball>{}) == nullptr);
    const auto gone = table.world.spawn(Ball{{1}});
    const auto kept = table.world.spawn(Ball{{2, at(100)}});
    CHECK(table.world.id_of(*table.world.find(kept)) == kept);
    table.world.remove(*table.world.find(gone));
    table.tick();
    const auto newer = table.world.spawn(Ball{{3}});
    table.tick();

    const Box loaded = decode<Box>(encode(table.world));
    CHECK(loaded.find(gone) == nullptr);
    CHECK(loaded.find(kept)->label == 2);
    CHECK(loaded.find(newer)->label == 3);
    CHECK(loaded.was_issued(gone));
    CHECK_FALSE(loaded.was_issued(Id<Ball>{newer.value + 1}));
}

TEST_CASE("a rollback forgets a predicted spawn and a predicted removal") {
    Table confirmed;
    const auto victim = confirmed.world.spawn(Ball{{1}});
    confirmed.tick();

    Table predicted;
    predicted.world = confirmed.world;
    predicted.world.spawn(Dart{{2}});
    predicted.world.remove(*predicted.world.find(victim));
    predicted.tick();

    predicted.world = confirmed.world;
    CHECK(predicted.world.spawn(Dart{{3}}) == confirmed.world.spawn(Dart{{3}}));
    CHECK(predicted.tick() == Events{{Touch::enter, 3, 1}});
    confirmed.tick();
    CHECK(encode(predicted.world) == encode(confirmed.world));
}

TEST_CASE("spawns and removals that have yet to take effect survive a snapshot") {
    Table table;
    table.world.spawn(Ball{{1}});
    table.world.spawn(Crate{{2}});
    table.tick();
    table.world.remove_all<Crate>();
    table.world.spawn(Crate{{3}});

    Table loaded{decode<Box>(encode(table.world))};
    CHECK(loaded.tick() == Events{{Touch::exit, 1, 2}, {Touch::enter, 1, 3}});
}

TEST_CASE("a copy of an object is refused with the remedy") {
    Table table;
    const Ball copy = *table.world.find(table.world.spawn(Ball{}));
    CHECK_THROWS_WITH(table.world.remove(copy), mentions("balls: pass a reference"));
}

TEST_CASE("a world's objects snapshot and load as blocks of memory") {
    CHECK(detail::tiling_of<Ball>().loads_as_memory);
    CHECK(detail::tiling_of<detail::Pair>().loads_as_memory);
}

namespace {

/// The layout of a snapshot of balls, with nothing checked.
struct Forged {
    std::vector<Ball> objects{{}, {}};
    std::vector<Ball> spawned;
    std::uint64_t last_id = 5;
    std::vector<std::uint64_t> ids{2, 5};
    std::vector<std::uint8_t> removed;
    std::vector<detail::Pair> contacts{{0, 1}};

    void load() const {
        const Bytes bytes = encode(std::tuple{objects, spawned, last_id, ids, removed, contacts});
        static_cast<void>(decode<World<Groups<Ball>, Collide<Ball, Ball>>>(bytes));
    }
};

}  // namespace

TEST_CASE("a damaged world does not load") {
    CHECK_NOTHROW(Forged{}.load());
    CHECK_THROWS_WITH((Forged{.ids{2, 2}}.load()), mentions("id is repeated"));
    CHECK_THROWS_WITH((Forged{.ids{5, 2}}.load()), mentions("out of order"));
    CHECK_THROWS_WITH((Forged{.ids{0, 2}}.load()), mentions("never issued"));
    CHECK_THROWS_WITH((Forged{.last_id = 4}.load()), mentions("never issued"));
    CHECK_THROWS_WITH((Forged{.last_id = ~std::uint64_t{0}}.load()), mentions("never issued"));
    CHECK_THROWS_WITH((Forged{.ids{2}}.load()), mentions("differ in number"));
    CHECK_THROWS_WITH((Forged{.removed{0, 0, 1}}.load()), mentions("marks"));
    CHECK_THROWS_WITH((Forged{.removed{1, 0}}.load()), mentions("marks"));
    CHECK_THROWS_WITH((Forged{.removed{2, 1}}.load()), mentions("marks"));
    CHECK_THROWS_WITH((Forged{.contacts{{0, 2}}}.load()), mentions("does not exist"));
    CHECK_THROWS_WITH((Forged{.contacts{{1, 1}}}.load()), mentions("contact is repeated"));
    CHECK_THROWS_WITH((Forged{.contacts{{0, 1}, {0, 1}}}.load()), mentions("contact is repeated"));
}

namespace {

struct Stage;

template <char letter>
struct Act {
    std::int32_t updates = 0;

    void enter(Stage& stage) const;
    void update(Stage& stage);
    void exit(Stage& stage) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(updates));
    }
};

using Play = Scenes<Act<'a'>, Act<'b'>>;

struct Stage {
    Play play;
    std::string log;

    std::string tick() {
        play.update(*this);
        return std::exchange(log, {});
    }
};

template <char letter>
void Act<letter>::enter(Stage& stage) const {
    stage.log += {'>', letter};
}

template <char letter>
void Act<letter>::update(Stage& stage) {
    if (++updates == 2) stage.play.change_to(Act<'b'>{});
    stage.log += {letter, static_cast<char>('0' + updates)};
}

template <char letter>
void Act<letter>::exit(Stage& stage) const {
    stage.log += {'<', letter};
}

}  // namespace

TEST_CASE("a scene enters, updates, and exits once its update has returned") {
    Stage stage;
    CHECK(stage.tick() == ">aa1");
    CHECK(stage.tick() == "a2<a>b");
    CHECK(stage.play.is<Act<'b'>>());
    CHECK(stage.play.get<Act<'a'>>() == nullptr);
    CHECK(stage.tick() == "b1");
    CHECK(stage.tick() == "b2<b>b");
}

TEST_CASE("a loaded scene does not enter again, and a change that was pending still happens") {
    Stage stage;
    stage.tick();
    CHECK(Stage{decode<Play>(encode(stage.play))}.tick() == "a2<a>b");
    stage.play.change_to(Act<'b'>{.updates = 6});
    CHECK(Stage{decode<Play>(encode(stage.play))}.tick() == "<a>bb7");
}

TEST_CASE("a change before the first update chooses the first scene") {
    Stage stage;
    stage.play.change_to(Act<'b'>{});
    CHECK(stage.tick() == ">bb1");
}
