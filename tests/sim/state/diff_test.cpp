#include <instep/common/value_json.hpp>
#include <instep/sim/detail/state_diff.hpp>
#include <instep/sim/game_rules.hpp>

#include "state/migrate.hpp"
#include "support/catch.hpp"
#include "support/race.hpp"
#include "zoo.hpp"

namespace instep::test {
namespace {

const Schema zoo_schema = describe<Zoo>();

std::string differences(const Zoo& left, const Zoo& right) {
    return format_fields(diff_states(zoo_schema, encode(left), encode(right)), "was", "is");
}

Schema schema_of(std::vector<SchemaType> types) {
    return {std::move(types)};
}

}  // namespace

TEST_CASE("a desync reads as the tick, the seat, the build and the field with both values") {
    Zoo server;
    server.monsters.resize(18);
    server.monsters[17].position.x = 412.5_fx;
    Zoo client = server;
    client.monsters[17].position.x = 412.5001_fx;
    CHECK(format_desync(4312, 2, "windows-x86_64, gcc 12", diff_states(zoo_schema, encode(server), encode(client))) ==
          "desync at tick 4312, seat 2 (windows-x86_64, gcc 12)\n"
          "  monsters[17].position.x   server 412.5000   client 412.5001");
}

TEST_CASE("a path leads through every kind of container") {
    Zoo left;
    Zoo right;
    SECTION("equal states") {
        CHECK(differences(left, right).empty());
    }
    SECTION("the smallest step of a Fixed") {
        right.monsters[0].position.y += Fixed::from_raw(1);
        CHECK(differences(left, right) == "\n  monsters[0].position.y   was 20.00000   is 20.00002");
    }
    SECTION("an enum and a bool") {
        right.monsters[2].mood = Mood::asleep;
        right.lights[1] = true;
        CHECK(differences(left, right) ==
              "\n  monsters[2].mood   was calm    is asleep"
              "\n  lights[1]          was false   is true");
    }
    SECTION("an element lost from the middle does not shift the blame to the rest") {
        right.monsters.erase(right.monsters.begin() + 1);
        CHECK(differences(left, right) ==
              "\n  monsters.size()   was 3   is 2"
              "\n  monsters[1]       was {id: 2, position: {x: 30, y: 40}, mood: calm}   is absent");
    }
    SECTION("maps and sets, by key") {
        right.scores = {{"al", 1}, {"bo", 4}};
        right.doors = {2, 7};
        CHECK(differences(left, right) ==
              "\n  scores[\"ann\"]   was 3        is absent"
              "\n  scores[\"bo\"]    was -4       is 4"
              "\n  scores[\"al\"]    was absent   is 1"
              "\n  doors[300]      was 300      is absent"
              "\n  doors[7]        was absent   is 7");
    }
    SECTION("optionals") {
        right.target = Vec2{1_fx, 2.5_fx};
        CHECK(differences(left, right) == "\n  target   was empty   is {x: 1, y: 2.5}");
        left.target = Vec2{-1_fx, 2.5_fx};
        CHECK(differences(left, right) == "\n  target.x   was -1.0000   is 1.0000");
    }
    SECTION("variants") {
        left.prize = Beast{7};
        right.prize = "cup";
        CHECK_THAT(differences(left, right), mentions("prize   was <Beast> {id: 7,") && mentions("is <2> \"cup\""));
        right.prize = Beast{8};
        CHECK(differences(left, right) == "\n  prize<1>.id   was 7   is 8");
    }
    SECTION("keys, by name") {
        right.keys.set(Key::space, true, false);
        CHECK(differences(left, right) == "\n  keys.held   was []   is [" + std::string{key_name(Key::space)} + "]");
    }
    SECTION("a struct that contains itself") {
        right.tree.branches[1].branches[0].twigs = -4;
        CHECK(differences(left, right) == "\n  tree.branches[1].branches[0].twigs   was 4   is -4");
    }
}

TEST_CASE("a string is escaped, and shown from just before where it differs") {
    Zoo left;
    Zoo right;
    right.motto = "\x1b[2J\n\"\xff";
    CHECK_THAT(differences(left, right), mentions(R"(is "\x1b[2J\x0a\"\xff")"));
    left.motto = std::string(5000, 'a') + "left" + std::string(5000, 'z');
    right.motto = std::string(5000, 'a') + "right";
    CHECK_THAT(differences(left, right),
               mentions(R"(was ..."aaaaaaaaleftzzzzzzzzzzzzzzzzzzzz"...)") && mentions(R"(is ..."aaaaaaaaright")"));
    CHECK(format_desync(1, {}, "a\nb", {}) == R"(desync at tick 1, a spectator (a\x0ab))");
}

TEST_CASE("generators differ by a number of draws") {
    Zoo left;
    Zoo right;
    for (int draw = 0; draw < 3; ++draw) right.dice.next();
    CHECK_THAT(differences(left, right), mentions("dice   was next") && mentions("(3 draws ahead)"));
    CHECK_THAT(differences(right, left), mentions("(3 draws behind)"));
    right.dice = Rng{6};
    CHECK_THAT(differences(left, right), mentions("(seeded differently)"));
}

TEST_CASE("the game's fields come first, and the rest are counted") {
    State<Race> left;
    State<Race> right;
    right.tick = 1;
    right.game.distance.fill(1_fx);
    const Schema schema = describe<State<Race>>();
    const StateDiff diff = diff_states(schema, encode(left), encode(right), 2);
    CHECK(diff.total == 65);
    CHECK(format_fields(diff, "a", "b") ==
          "\n  distance[0]   a 0.0000   b 1.0000\n  distance[1]   a 0.0000   b 1.0000\n  and 63 more fields");
    CHECK(diff_states(schema, encode(left), encode(right), 100).fields.back().path == "tick");
}

TEST_CASE("any value prints as JSON") {
    Zoo zoo;
    zoo.monsters.resize(1);
    zoo.prize = "\"\n";
    zoo.tree.branches.clear();
    zoo.dice = Rng::from_fields(~std::uint64_t{0}, 1);
    CHECK(to_json(zoo_schema, encode(zoo)) ==
          R"({"monsters": [{"id": 1, "position": {"x": 10, "y": 20}, "mood": 0}], )"
          R"("scores": [{"key": "ann", "value": 3}, {"key": "bo", "value": -4}], "doors": [2, 300], "target": null, )"
          R"("prize": {"index": 2, "value": "\"\n"}, "motto": "feed us", "lights": [false, false], )"
          R"("keys": {"held": [], "pressed": []}, "tree": {"twigs": 1, "branches": []}, )"
          R"("dice": {"state": 18446744073709551615, "increment": 1}})");
    CHECK(to_json(describe<Beast>(), encode(Beast{1, {-0.25_fx, 2_fx}}), JsonStyle::indented) ==
          "{\n  \"id\": 1,\n  \"position\": {\"x\": -0.25, \"y\": 2},\n  \"mood\": 0\n}");
}

TEST_CASE("a schema that no type could have is refused before it can cost time or stack") {
    const auto refusal = [](const Schema& schema, const Bytes& bytes = {}) {
        return diff_states(schema, bytes, bytes);
    };
    const SchemaType empty;
    CHECK_THROWS_WITH(refusal({}), mentions("malformed"));
    CHECK_THROWS_WITH(refusal(schema_of({{.members = {{"self", 0}}}})), mentions("not a tree"));
    CHECK_THROWS_WITH(refusal(schema_of({{.members = {{"a", 1}, {"b", 1}}}, empty})), mentions("not a tree"));

    Schema deep;
    for (std::uint32_t index = 1; index < 100'000; ++index) deep.types.push_back({.members = {{"next", index}}});
    deep.types.push_back(empty);
    CHECK_THROWS_WITH(refusal(deep), mentions("nested more than 64 deep"));

    const SchemaType byte{.kind = TypeKind::unsigned_integer, .size = 1};
    const SchemaType huge{.kind = TypeKind::array, .size = 0xFFFF'FFFF, .members = {{"", 1}}};
    CHECK_THROWS_WITH(refusal(schema_of({huge, byte})), mentions("over 256 MiB"));
    CHECK(to_json(schema_of({huge, empty}), {}) == "[]");

    Bytes endless;
    for (int depth = 0; depth < 100'000; ++depth) append(endless, encode(std::pair{std::int8_t{}, std::uint32_t{1}}));
    CHECK_THROWS_WITH(refusal(describe<Branch>(), endless), mentions("nested too deeply"));
}

TEST_CASE("damaged bytes and damaged schemas give a result or a DecodeError, and nothing worse") {
    const Bytes sound = encode(Zoo{});
    Rng rng{1};
    int accepted = 0;
    int refused = 0;
    for (int round = 0; round < 4000; ++round) {
        Bytes schema_bytes = encode(zoo_schema);
        Bytes bytes = sound;
        Bytes& victim = round % 2 == 0 ? bytes : schema_bytes;
        const std::size_t place = rng.below(static_cast<std::uint32_t>(victim.size()));
        victim[place] = static_cast<std::byte>(rng.below(round % 4 < 2 ? 16 : 256));
        try {
            const auto schema = decode<Schema>(schema_bytes);
            const StateDiff diff = diff_states(schema, sound, bytes);
            REQUIRE((diff.total == 0) == (bytes == sound));
            REQUIRE_FALSE(to_json(schema, bytes).empty());
            REQUIRE_FALSE(migrate(schema, bytes, zoo_schema, sound).empty());
            REQUIRE(schema_changes(schema, zoo_schema).size() < zoo_schema.types.size());
            ++accepted;
        } catch (const DecodeError&) {
            ++refused;
        }
    }
    CHECK(accepted > 1000);
    CHECK(refused > 1000);
}

}  // namespace instep::test
