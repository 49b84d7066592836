#include <array>

#include <instep/sim/trig.hpp>

#include "context.hpp"

namespace instep::arena {
namespace {

struct Breed {
    Fixed diameter;
    Fixed speed;
    Fixed patience;  ///< The time between its decisions.
    std::uint16_t health;
    Fixed damage;
    std::uint32_t score;
    Fixed drop_chance;
};

constexpr std::array<Breed, static_cast<std::size_t>(MonsterKind::count)> breeds{{
    // clang-format off
    // diameter speed   patience health damage score drop_chance
    {26_fx,     85_fx,  3_fx,    2,     20_fx, 10,   0.05_fx},  // swayer
    {28_fx,     190_fx, 1.3_fx,  3,     25_fx, 20,   0.07_fx},  // hopper
    {22_fx,     175_fx, 0.25_fx, 1,     15_fx, 10,   0.03_fx},  // chaser
    {30_fx,     70_fx,  0.6_fx,  4,     20_fx, 40,   0.15_fx},  // spitter
    {50_fx,     60_fx,  0.5_fx,  14,    35_fx, 100,  0.5_fx},   // brute
    {84_fx,     45_fx,  0.5_fx,  150,   50_fx, 1000, 1_fx},     // boss
    // clang-format on
}};

constexpr Fixed swarm_scale = 0.72_fx;  ///< Smaller, so that 100,000 fit the range of Fixed.
constexpr Fixed sight = 1500_fx;        ///< A whole screen.
constexpr Fixed swarm_sight = 260_fx;   ///< Or the whole swarm would gather on one spot.
constexpr Fixed orb_speed = 210_fx;

const Breed& breed_of(MonsterKind kind) {
    return breeds[static_cast<std::size_t>(kind)];
}

/// Each wave is quicker than the last.
Fixed fury(const Context& context) {
    constexpr Fixed per_wave = 0.06_fx;
    const Wave* wave = context.arena.scenes.get<Wave>();
    if (wave == nullptr || context.arena.settings.is_swarm()) return 1_fx;
    return 1_fx + per_wave * static_cast<std::int32_t>(wave->number - 1);
}

/// From the monster to the nearest ship that it can see, or zero.
Vec2 offset_to_prey(const Monster& monster, Context& context) {
    const Fixed range = context.arena.settings.is_swarm() ? swarm_sight : sight;
    const auto is_prey = [](const Ship& ship) { return ship.is_alive() && ship.is_connected; };
    const Ship* prey = nearest(context.world.all<Ship>(), monster.position, range, is_prey);
    return prey == nullptr ? Vec2{} : prey->position - monster.position;
}

/// Spits `count` orbs, evenly around, at every `period`.
void spit(Monster& monster, Vec2 heading, int count, Fixed period, Context& context) {
    monster.cycle -= breed_of(monster.kind).patience;
    if (monster.cycle > 0_fx) return;
    monster.cycle = period;
    for (int index = 0; index < count; ++index) {
        const Vec2 velocity = rotate(heading, two_pi * index / count) * orb_speed;
        context.world.spawn(Orb{.position = monster.position, .velocity = velocity});
    }
}

/// Looking for ships is the costly part of a monster, so it does that only now and then.
void decide(Monster& monster, Context& context) {
    constexpr Fixed waver = 0.6_fx;  // Radians either way.
    constexpr Fixed spitting_distance = 240_fx;
    constexpr Fixed spit_period = 2_fx;
    constexpr int orbs_in_a_ring = 18;

    const Breed& breed = breed_of(monster.kind);
    const Vec2 offset = offset_to_prey(monster, context);
    const bool sees_prey = offset != Vec2{};
    const Vec2 heading = normalize(sees_prey ? offset : monster.velocity);
    const bool wavers = !sees_prey || monster.kind == MonsterKind::swayer || monster.kind == MonsterKind::hopper;
    const Vec2 course = wavers ? rotate(heading, context.rng.between(-waver, waver)) : heading;
    monster.velocity = course * (breed.speed * fury(context));
    monster.timer = breed.patience;

    if (monster.kind == MonsterKind::hopper) {
        monster.easing = static_cast<Easing>(context.rng.below(easing_count));
        monster.cycle = 0_fx;
    } else if (sees_prey && monster.kind == MonsterKind::spitter) {
        if (length_squared(offset) < square(spitting_distance)) monster.velocity = perpendicular(monster.velocity);
        spit(monster, heading, 1, spit_period, context);
    } else if (sees_prey && monster.kind == MonsterKind::boss) {
        spit(monster, heading, orbs_in_a_ring, spit_period, context);
    }
}

Vec2 sway(Monster& monster, const Context& context) {
    constexpr Fixed sideways = 1.75_fx;                            // At its fastest, as a multiple of the speed ahead.
    monster.cycle = wrapping_add(monster.cycle, context.seconds);  // One sway a second; whole turns drop out.
    const Vec2 ahead = monster.velocity * context.seconds;
    return ahead + perpendicular(ahead) * (sideways * sin_turns(monster.cycle));
}

/// The change in eased progress, not a place on a path, so that pushes and walls still count.
Vec2 hop(Monster& monster) {
    const Fixed progress = ease(monster.easing, 1_fx - monster.timer);  // It rests until the last second.
    return monster.velocity * (progress - std::exchange(monster.cycle, progress));
}

void die(const Monster& monster, Context& context) {
    constexpr int chasers_in_a_brute = 3;
    constexpr Fixed hatching_time = 0.3_fx;

    if (context.rng.chance(breed_of(monster.kind).drop_chance)) {
        const auto kind = static_cast<ItemKind>(context.rng.below(static_cast<std::uint32_t>(ItemKind::count)));
        context.world.spawn(Item{.position = monster.position, .kind = kind});
    }
    if (monster.kind == MonsterKind::brute && !context.arena.settings.is_swarm()) {
        for (int index = 0; index < chasers_in_a_brute; ++index) {
            const Vec2 offset = context.rng.direction() * (monster.scale.x / 3);
            spawn_monster(MonsterKind::chaser, monster.position + offset, hatching_time, context);
        }
    }
    context.world.remove(monster);
}

}  // namespace

void spawn_monster(MonsterKind kind, Vec2 position, Fixed warp, Context& context) {
    const Breed& breed = breed_of(kind);
    const Fixed diameter = context.arena.settings.is_swarm() ? breed.diameter * swarm_scale : breed.diameter;
    Monster monster{.position = context.inside(position, diameter), .scale{diameter, diameter}, .warp = warp};
    monster.kind = kind;
    monster.health = breed.health;
    monster.velocity = context.rng.direction() * breed.speed;
    // Monsters that spawn together should not all decide on the same tick.
    monster.timer = context.rng.between(0_fx, breed.patience);
    monster.cycle = kind == MonsterKind::hopper ? ease(monster.easing, 1_fx - monster.timer) : monster.timer;
    context.world.spawn(monster);
}

Fixed contact_damage(MonsterKind kind) {
    return breed_of(kind).damage;
}

void wound(Monster& monster, Ship* attacker, Seat seat, Context& context) {
    const bool is_fatal = monster.health <= 1;
    context.step.emit({.kind = is_fatal ? EffectKind::monster_death : EffectKind::hit,
                       .position = monster.position,
                       .seat = seat,
                       .monster = monster.kind});
    if (!is_fatal) {
        --monster.health;
        return;
    }
    if (attacker != nullptr) {
        attacker->score += breed_of(monster.kind).score;
        ++attacker->kills;
    }
    die(monster, context);
}

int Monster::max_health() const {
    return breed_of(kind).health;
}

void Monster::update(Context& context) {
    if (!has_arrived()) {
        context.count_down(warp);
        return;
    }
    if (context.count_down(timer)) decide(*this, context);

    Vec2 wanted = position;
    if (kind == MonsterKind::swayer)
        wanted += sway(*this, context);
    else if (kind == MonsterKind::hopper)
        wanted += hop(*this);
    else
        wanted += velocity * context.seconds;

    position = context.inside(wanted, scale.x);
    if (position.x != wanted.x) velocity.x = position.x > wanted.x ? abs(velocity.x) : -abs(velocity.x);
    if (position.y != wanted.y) velocity.y = position.y > wanted.y ? abs(velocity.y) : -abs(velocity.y);
}

/// They push each other apart, and the smaller gives way more.
void Monster::touch(Monster& other, Touch touch, Context& context) {
    constexpr Fixed push_per_pixel = 7_fx;  // Pixels a second, for each pixel of the pusher's diameter.
    if (touch == Touch::exit) return;
    const Vec2 apart = other.position == position ? context.rng.direction() : normalize(other.position - position);
    const Vec2 push = apart * (push_per_pixel * context.seconds);
    position = context.inside(position - push * other.scale.x, scale.x);
    other.position = context.inside(other.position + push * scale.x, other.scale.x);
}

}  // namespace instep::arena
