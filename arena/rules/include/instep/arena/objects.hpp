#pragma once

// What moves in Arena. Lengths are in pixels, with y downwards, and times in seconds. A timer counts down to 0.

#include <cstdint>
#include <string>

#include <instep/sim/easing.hpp>
#include <instep/sim/step.hpp>
#include <instep/sim/world.hpp>

namespace instep::arena {

struct Context;

enum class MonsterKind : std::uint8_t {
    swayer,   ///< Crosses the arena on a sine.
    hopper,   ///< Leaps towards a ship, each time by another easing.
    chaser,   ///< Quick and frail.
    spitter,  ///< Keeps its distance and spits orbs.
    brute,    ///< Slow and tough; bursts into chasers.
    boss,     ///< Comes with every fifth wave, and spits rings.
    count
};

enum class ItemKind : std::uint8_t {
    repair,
    rapid,   ///< Doubles the rate of fire for a while.
    spread,  ///< Three missiles a shot for a while.
    shield,
    nova,  ///< A ring of missiles at once.
    count
};

/// Repairs the ships on it. Each wave has one, somewhere new.
struct Pad {
    static constexpr const char* group = "pads";
    static constexpr Outline outline = Outline::box;

    Vec2 position;
    Vec2 scale{96_fx, 96_fx};

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale));
    }
};

struct Item {
    static constexpr const char* group = "items";
    static constexpr Outline outline = Outline::box;

    Vec2 position;
    Vec2 scale{22_fx, 22_fx};
    Fixed time_left = 10_fx;
    ItemKind kind = ItemKind::repair;

    void update(Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(time_left), CEREAL_NVP(kind));
    }
};

struct Monster {
    static constexpr const char* group = "monsters";
    static constexpr Fixed warp_time = 0.8_fx;

    Vec2 position;
    Vec2 scale;
    Vec2 velocity;           ///< Per second; for a hopper, per hop.
    Fixed warp = warp_time;  ///< While this runs it is arriving, and neither moves, harms nor can be hit.
    Fixed timer;             ///< To its next decision.
    Fixed cycle;             ///< A swayer's place in its sway, a hopper's eased progress, a spitter's timer to spit.
    std::uint16_t health = 1;
    MonsterKind kind = MonsterKind::swayer;
    Easing easing = Easing::in_out_sine;

    [[nodiscard]] int max_health() const;
    [[nodiscard]] bool has_arrived() const { return warp <= 0_fx; }

    void update(Context& context);
    void touch(Monster& other, Touch touch, Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(velocity), CEREAL_NVP(warp), CEREAL_NVP(timer),
                CEREAL_NVP(cycle), CEREAL_NVP(health), CEREAL_NVP(kind), CEREAL_NVP(easing));
    }
};

/// What monsters spit.
struct Orb {
    static constexpr const char* group = "orbs";

    Vec2 position;
    Vec2 scale{10_fx, 10_fx};
    Vec2 velocity;
    Fixed time_left = 4_fx;

    void update(Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(velocity), CEREAL_NVP(time_left));
    }
};

/// A seated player. The ship stays in the world while it is wrecked, and keeps the player's name and score.
struct Ship {
    static constexpr const char* group = "ships";
    static constexpr Fixed speed = 300_fx;
    static constexpr Fixed max_health = 100_fx;
    static constexpr Fixed dash_recharge_time = 1.5_fx;

    Vec2 position;
    Vec2 scale{26_fx, 26_fx};
    Vec2 velocity;
    Vec2 aim{0_fx, -1_fx};  ///< A unit vector.
    Fixed health = max_health;
    Fixed respawn;  ///< Runs while it is wrecked.
    Fixed shield;   ///< Nothing harms it while this runs: after an item, a respawn, a hit, and during a dash.
    Fixed rapid;
    Fixed spread;
    Fixed reload;
    Fixed dash;
    Fixed dash_recharge;
    std::uint32_t score = 0;
    std::uint32_t kills = 0;
    std::uint32_t deaths = 0;
    Seat seat = 0;
    bool is_connected = true;
    bool aims_by_mouse = false;
    bool is_on_pad = false;
    std::string name;

    [[nodiscard]] bool is_alive() const { return health > 0_fx; }

    void update(Context& context);
    void touch(Monster& monster, Touch touch, Context& context);
    void touch(Orb& orb, Touch touch, Context& context);
    void touch(Item& item, Touch touch, Context& context);
    void touch(Pad& pad, Touch touch, Context& context);

    void validate() const;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(velocity), CEREAL_NVP(aim), CEREAL_NVP(health),
                CEREAL_NVP(respawn), CEREAL_NVP(shield), CEREAL_NVP(rapid), CEREAL_NVP(spread), CEREAL_NVP(reload),
                CEREAL_NVP(dash), CEREAL_NVP(dash_recharge), CEREAL_NVP(score), CEREAL_NVP(kills), CEREAL_NVP(deaths),
                CEREAL_NVP(seat), CEREAL_NVP(is_connected), CEREAL_NVP(aims_by_mouse), CEREAL_NVP(is_on_pad),
                CEREAL_NVP(name));
    }
};

struct Missile {
    static constexpr const char* group = "missiles";
    static constexpr bool fast = true;
    static constexpr Fixed speed = 900_fx;

    Vec2 position;
    Vec2 scale{8_fx, 8_fx};
    Vec2 velocity;
    Id<Ship> owner;
    Fixed time_left = 0.8_fx;
    std::uint32_t seat = 0;  ///< The owner's, for its colour. Four bytes, so that the struct has no padding.

    void update(Context& context);
    void touch(Monster& monster, Touch touch, Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(velocity), CEREAL_NVP(owner), CEREAL_NVP(time_left),
                CEREAL_NVP(seat));
    }
};

/// A character in the gallery. It goes along its track by one easing, and comes back by the same.
struct Dancer {
    static constexpr const char* group = "dancers";
    static constexpr Fixed track_length = 200_fx;

    Vec2 position;
    Vec2 scale{24_fx, 24_fx};
    Vec2 track_start;  ///< The track runs to the right from here. There is room for a label 28 pixels above.
    Easing easing = Easing::in_sine;

    void update(Context& context);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(position), CEREAL_NVP(scale), CEREAL_NVP(track_start), CEREAL_NVP(easing));
    }
};

}  // namespace instep::arena
