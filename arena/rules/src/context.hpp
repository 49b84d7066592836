#pragma once

#include <algorithm>

#include <instep/arena/arena.hpp>

namespace instep::arena {

using ArenaStep = StepOf<Arena>;
using EffectKind = Arena::Effect::Kind;

/// What every scene and object gets on a tick.
struct Context {
    Context(Arena& game, ArenaStep& this_step)
        : arena{game},
          world{game.world},
          step{this_step},
          rng{this_step.rng()},
          seconds{this_step.per_second(1_fx)},
          size{game.size()} {}

    /// Runs a timer for this tick, and says whether it is at 0.
    bool count_down(Fixed& timer) const {
        timer = std::max(timer - seconds, 0_fx);
        return timer == 0_fx;
    }

    /// The nearest place where a circle of this diameter is wholly inside the world.
    [[nodiscard]] Vec2 inside(Vec2 position, Fixed diameter) const {
        const Fixed radius = Fixed::from_raw(diameter.raw() / 2);
        return clamp(position, {radius, radius}, size - Vec2{radius, radius});
    }

    /// Moves a missile or an orb, and removes it once it has expired or left the world. That waits for the next tick,
    /// so the last stretch of its path can still hit.
    template <class Shot>
    void fly(Shot& shot) {
        if (shot.time_left == 0_fx || inside(shot.position, 0_fx) != shot.position) return world.remove(shot);
        count_down(shot.time_left);
        shot.position += step.per_second(shot.velocity);
    }

    Arena& arena;
    Arena::Objects& world;
    ArenaStep& step;
    Rng& rng;
    Fixed seconds;  ///< The length of this tick.
    Vec2 size;      ///< Of the world.
};

/// The nearest of the objects that `accept` within `range` of `from`, or null. The oldest wins a tie.
template <class T, class Accept>
T* nearest(std::span<T> objects, Vec2 from, Fixed range, Accept accept) {
    T* best = nullptr;
    Wide best_distance = square(range);
    for (T& object : objects) {
        const Wide distance = length_squared(object.position - from);
        if (distance < best_distance && accept(object)) {
            best = &object;
            best_distance = distance;
        }
    }
    return best;
}

// monsters.cpp

/// `warp` is how long it takes to arrive.
void spawn_monster(MonsterKind kind, Vec2 position, Fixed warp, Context& context);
[[nodiscard]] Fixed contact_damage(MonsterKind kind);
/// Takes one point of health. A kill goes to `attacker`, which is null if that player has left.
void wound(Monster& monster, Ship* attacker, Seat seat, Context& context);

// ships.cpp

void spawn_ship(const Player<Arena::Input>& player, Context& context);
/// Puts a ship at its seat's starting place, whole and briefly shielded.
void launch(Ship& ship, Context& context);

// weapons.cpp

void aim_and_fire(Ship& ship, const Player<Arena::Input>& player, Context& context);
void fire_ring(const Ship& ship, Context& context);

/// Four keys that stand for the eight directions.
struct Compass {
    Key up;
    Key left;
    Key down;
    Key right;

    /// A unit vector, or zero.
    [[nodiscard]] constexpr Vec2 read(const Arena::Input& input) const {
        constexpr Fixed diagonal = 0.70710678_fx;
        const int x = int{input.is_active(right)} - int{input.is_active(left)};
        const int y = int{input.is_active(down)} - int{input.is_active(up)};
        const Fixed each = x != 0 && y != 0 ? diagonal : 1_fx;
        return {each * x, each * y};
    }
};

inline constexpr Compass move_keys{Key::w, Key::a, Key::s, Key::d};
inline constexpr Compass aim_keys{Key::up, Key::left, Key::down, Key::right};

/// How many monsters of a swarm cover a twentieth of one screen.
inline constexpr std::int32_t swarm_per_screen = 160;

}  // namespace instep::arena
