#pragma once

#include <instep/sim/game.hpp>

#include <array>
#include <optional>
#include <vector>

#include "orders.hpp"

namespace skirmish {

using instep::Vec2;

/// The field is a grid of square cells, measured in pixels.
inline constexpr int cell_size = 8;
inline constexpr int columns = 160;
inline constexpr int rows = 90;
inline constexpr std::uint8_t army_count = 2;

struct Unit {
    Vec2 position;
    Vec2 goal;
    UnitId id = 0;
    std::uint8_t army = 0;  ///< The seat that commands it.
    std::uint8_t health = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(goal), CEREAL_NVP(id), CEREAL_NVP(army), CEREAL_NVP(health));
    }
};

/// Two armies on a map with lakes. Units in one cell fight, and the last army standing wins.
struct Skirmish {
    static constexpr std::string_view name = "skirmish";
    static constexpr int version = 1;
    static constexpr int tick_rate = 30;
    using Input = Orders;

    struct Settings {
        std::uint16_t units = 5000;  ///< Of both armies together.
        instep::Fixed speed{48};     ///< Pixels a second.

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(units), CEREAL_NVP(speed));
        }
    };

    /// The map. Every program loads its own copy, and a client whose copy differs is refused.
    struct Content {
        std::vector<std::uint8_t> water;  ///< By cell, row after row.

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(water));
        }
    };

    /// A unit fell here.
    struct Effect {
        Vec2 position;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(position));
        }
    };

    struct Result {
        std::optional<std::uint8_t> winner;
        std::uint16_t survivors = 0;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(winner), CEREAL_NVP(survivors));
        }
    };

    using Step = instep::Step<Input, Effect>;

    Settings settings;
    bool deployed = false;
    std::vector<Unit> units;  ///< In order of id.
    std::array<std::uint32_t, army_count> orders_obeyed{};

    static Content load_content();
    void step(Step& step, const Content& map);
    std::optional<Result> result() const;
    Input bot(instep::Seat seat, const Input& previous, instep::Rng& rng) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(deployed), CEREAL_NVP(units), CEREAL_NVP(orders_obeyed));
    }

private:
    void deploy(instep::Rng& rng);
    void obey(instep::Seat seat, const Order& order, instep::Rng& rng);
    void march(const Step& step, const Content& map);
    void fight(Step& step);
};

}  // namespace skirmish
