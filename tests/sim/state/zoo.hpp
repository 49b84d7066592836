#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <instep/sim/game.hpp>

namespace instep::test {

enum class Mood : std::uint8_t { calm, angry, asleep, count };

struct Beast {
    std::uint32_t id = 0;
    Vec2 position;
    Mood mood = Mood::calm;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(id), CEREAL_NVP(position), CEREAL_NVP(mood));
    }
};

struct Branch {
    std::int8_t twigs = 0;
    std::vector<Branch> branches;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(twigs), CEREAL_NVP(branches));
    }
};

/// One field of every kind that a state may hold.
struct Zoo {
    std::vector<Beast> monsters{{1, {Fixed{10}, Fixed{20}}}, {2, {Fixed{30}, Fixed{40}}}, {3, {Fixed{50}, Fixed{60}}}};
    std::map<std::string, std::int32_t> scores{{"ann", 3}, {"bo", -4}};
    std::set<std::uint16_t> doors{2, 300};
    std::optional<Vec2> target;
    std::variant<std::monostate, Beast, std::string> prize;
    std::string motto = "feed us";
    std::array<bool, 2> lights{};
    Keys<Key::w, Key::a, Key::space> keys;
    Branch tree{1, {{2, {}}, {3, {{4, {}}}}}};
    Rng dice{5};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(monsters), CEREAL_NVP(scores), CEREAL_NVP(doors), CEREAL_NVP(target), CEREAL_NVP(prize),
                CEREAL_NVP(motto), CEREAL_NVP(lights), CEREAL_NVP(keys), CEREAL_NVP(tree), CEREAL_NVP(dice));
    }
};

}  // namespace instep::test
