#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <instep/arena/objects.hpp>
#include <instep/arena/scenes.hpp>
#include <instep/sim/game.hpp>
#include <instep/sim/scenes.hpp>
#include <instep/sim/world.hpp>

namespace instep::arena {

/// The world's size, unless a swarm needs more.
inline constexpr Vec2 screen_size{1280_fx, 768_fx};

/// A twin-stick shooter: 1 to 64 players hold out together against waves of monsters, and compete for score.
struct Arena {
    static constexpr std::string_view name = "arena";
    static constexpr int version = 1;

    /// WASD moves. The arrows aim and fire; or the mouse aims, and its left button or Space fires. Left Shift or the
    /// right button dashes. Enter skips a wait, and G opens or leaves the gallery. The pointer is a world position.
    using Input = KeysAndPointer<Key::w, Key::a, Key::s, Key::d, Key::up, Key::left, Key::down, Key::right, Key::space,
                                 Key::mouse_left, Key::left_shift, Key::mouse_right, Key::enter, Key::g>;

    struct Settings {
        static constexpr std::int32_t by_wave = -1;
        static constexpr std::int32_t max_monsters = 100'000;

        /// From 0 up, a swarm: this many are kept alive, the world grows to hold them, and waves pass by the clock.
        std::int32_t monsters = by_wave;
        std::uint32_t rounds = 0;  ///< The match ends after this many; 0 for never.
        bool gallery = false;      ///< Start there.
        bool bots_use_mouse = false;

        [[nodiscard]] bool is_swarm() const { return monsters != by_wave; }

        void validate() const;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(monsters), CEREAL_NVP(rounds), CEREAL_NVP(gallery), CEREAL_NVP(bots_use_mouse));
        }
    };

    struct Effect {
        enum class Kind : std::uint8_t {
            shot,
            dash,
            hit,
            monster_death,
            ship_hurt,
            ship_death,
            respawn,
            pickup,
            count
        };

        Kind kind = Kind::shot;
        Vec2 position;
        Seat seat = 0;                              ///< Of the ship that did it or suffered it.
        MonsterKind monster = MonsterKind::swayer;  ///< For `hit` and `monster_death`.
        ItemKind item = ItemKind::repair;           ///< For `pickup`.

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(kind), CEREAL_NVP(position), CEREAL_NVP(seat), CEREAL_NVP(monster), CEREAL_NVP(item));
        }
    };

    /// One line of the scoreboard.
    struct Standing {
        Seat seat = 0;
        std::string name;
        std::uint32_t score = 0;
        std::uint32_t kills = 0;
        std::uint32_t deaths = 0;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(seat), CEREAL_NVP(name), CEREAL_NVP(score), CEREAL_NVP(kills), CEREAL_NVP(deaths));
        }
    };

    /// Of the last round.
    struct Result {
        std::vector<Standing> standings;

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(standings));
        }
    };

    using Objects = World<Groups<Pad, Item, Dancer, Monster, Orb, Ship, Missile>,  //
                          Collide<Monster, Monster>, Collide<Missile, Monster>, Collide<Ship, Monster>,
                          Collide<Ship, Orb>, Collide<Ship, Item>, Collide<Ship, Pad>>;

    Settings settings;
    std::uint32_t round = 0;  ///< How many rounds have reached their first wave.
    std::uint32_t lives = 0;  ///< The team's. A wreck costs one, and a wreck with none left ends the round.
    Scenes<Start, Wave, Scoreboard, Gallery> scenes;
    Objects world;

    /// The world runs from (0, 0) to here: at most 32,000 by 19,200.
    [[nodiscard]] Vec2 size() const;

    /// Null if nobody has the seat.
    [[nodiscard]] const Ship* ship(Seat seat) const;

    /// By score, and then by seat.
    [[nodiscard]] std::vector<Standing> standings() const;

    void step(Step<Input, Effect>& step);
    [[nodiscard]] std::optional<Result> result() const;
    [[nodiscard]] bool at_break() const { return !scenes.is<Wave>(); }

    /// Call it once a tick.
    [[nodiscard]] Input bot(Seat seat, const Input& previous, Rng& rng) const;

    void validate() const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(settings), CEREAL_NVP(round), CEREAL_NVP(lives), CEREAL_NVP(scenes), CEREAL_NVP(world));
    }
};

}  // namespace instep::arena
