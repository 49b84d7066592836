#pragma once

#include <instep/sim/error.hpp>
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
inline constexpr std::uint8_t map_count = 3;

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
    static constexpr int version = 2;
    static constexpr int tick_rate = 30;
    using Input = Orders;

    struct Settings {
        std::uint16_t units = 5000;  ///< Of both armies together.
        instep::Fixed speed{48};     ///< Pixels a second.
        std::uint8_t map = 0;

        void validate() const {
            if (map >= map_count) throw instep::DecodeError{"there is no such map"};
        }

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(units), CEREAL_NVP(speed), CEREAL_NVP(map));
        }
    };

    /// The maps. Every program loads its own copy, and a client whose copy differs is refused.
    struct Content {
        std::array<std::vector<std::uint8_t>, map_count> water;  ///< By map; then by cell, row after row.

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

    /// From the server, which alone may look at the clock. Armies march at half speed in the dark.
    struct Command {
        bool night = false;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(night));
        }
    };

    using Step = instep::Step<Input, Effect, Command>;

    Settings settings;
    bool deployed = false;
    bool night = false;
    std::vector<Unit> units;  ///< In order of id.
    std::array<std::uint32_t, army_count> orders_obeyed{};

    static Content load_content();
    void step(Step& step, const Content& maps);
    std::optional<Result> result() const;
    Input bot(instep::Seat seat, const Input& previous, instep::Rng& rng) const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(deployed), CEREAL_NVP(night), CEREAL_NVP(units),
                CEREAL_NVP(orders_obeyed));
    }

private:
    void deploy(instep::Rng& rng);
    void obey(instep::Seat seat, const Order& order, instep::Rng& rng);
    void march(const Step& step, const Content& maps);
    void fight(Step& step);
};

}  // namespace skirmish
