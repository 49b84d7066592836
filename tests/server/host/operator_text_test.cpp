// Commands as JSON, and the settings that a match's creator may ask for.

#include <nlohmann/json.hpp>

#include <instep/common/value_json.hpp>
#include <instep/sim/game_rules.hpp>

#include "hooks/allowed_settings.hpp"
#include "operations/value_from_json.hpp"
#include "support/catch.hpp"
#include "support/realm.hpp"

using namespace instep;
using namespace instep::test;

namespace {

enum class Sky : std::uint8_t { clear, rain, count };

struct Order {
    Sky sky = Sky::rain;
    Fixed speed = Fixed::from_raw(1);
    std::optional<std::string> note = "한글 \"x\"";
    std::array<std::int8_t, 2> pair{-128, 127};
    std::map<std::uint64_t, std::vector<bool>> table{{UINT64_MAX, {true, false}}};
    Realm::Input keys = Realm::tap();
    Realm::Command inner = Banish{2};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sky), CEREAL_NVP(speed), CEREAL_NVP(note), CEREAL_NVP(pair), CEREAL_NVP(table),
                CEREAL_NVP(keys), CEREAL_NVP(inner));
    }
};

}  // namespace

TEST_CASE("what to_json writes is read back, and a mistake is named by its path") {
    const Schema schema = describe<Order>();
    const auto names = GENERATE(JsonEnums::numbers, JsonEnums::names);
    const auto json = nlohmann::json::parse(to_json(schema, encode(Order{}), JsonStyle::one_line, names));
    CHECK(value_from_json(schema, json, "order") == encode(Order{}));

    const auto with = [&](const char* pointer, const char* value) {
        nlohmann::json changed = json;
        changed[nlohmann::json::json_pointer{pointer}] = nlohmann::json::parse(value);
        return value_from_json(schema, changed, "order");
    };
    CHECK_THROWS_WITH(with("/sky", R"("snow")"), mentions("order.sky takes clear, rain"));
    CHECK_THROWS_WITH(with("/pair/1", "128"), mentions("order.pair[1] takes a whole number from -128 to 127"));
    CHECK_THROWS_WITH(with("/pair/1", "1.5"), mentions("a whole number"));
    CHECK_THROWS_WITH(with("/pair", "[1]"), mentions("an array of 2"));
    CHECK_THROWS_WITH(with("/note", "4"), mentions("order.note takes a string"));
    CHECK_THROWS_WITH(with("/spede", "4"), mentions("exactly these members: sky, speed"));
    CHECK_THROWS_WITH(with("/inner", R"({"type": "Gift"})"), mentions("one of Grant, Banish, Trap"));
    CHECK_THROWS_WITH(with("/table/0", "3"), mentions("a key and a value"));
}

TEST_CASE("a creator may ask only for what a rule allows, and a wrong rule stops the server") {
    const std::vector<std::string> allowed{"rounds=1..3,10", "last_tick"};
    for (const char* value : {"1", "3", "10"}) CHECK_NOTHROW(require_allowed(allowed, {{"rounds", value}}));
    for (const char* value : {"0", "4", "nan", "", "2x"}) CHECK_THROWS(require_allowed(allowed, {{"rounds", value}}));
    CHECK_NOTHROW(require_allowed(allowed, {{"last_tick", "500"}}));
    CHECK_THROWS_WITH(require_allowed({}, {{"rounds", "1"}}), mentions("allows no setting"));

    const GameRules<Realm> rules;
    CHECK_NOTHROW(check_allowed_settings(rules, allowed));
    CHECK_THROWS_WITH(check_allowed_settings(rules, {"round"}), mentions("no setting named \"round\""));
    CHECK_THROWS_WITH(check_allowed_settings(rules, {"rounds=3..1"}), mentions("from its low end"));
    CHECK_THROWS_WITH(check_allowed_settings(rules, {"rounds=1-3"}), mentions("a whole number"));
}
