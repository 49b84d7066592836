// A bot sees only the state and its own last input, and plays with a person's hands: it looks up some ten times a
// second, and in between it keeps its keys down.

#include "context.hpp"

namespace instep::arena {
namespace {

constexpr Fixed chance_to_look = 0.16_fx;  ///< On each tick.
constexpr Fixed foresight = 0.2_fx;        ///< It dodges where things will be, this many seconds on.
constexpr Fixed comfort = 170_fx;          ///< Nearer threats push it away.
constexpr Fixed panic = 22_fx;             ///< A gap this small makes it dash.
constexpr Fixed firing_range = 600_fx;
constexpr Fixed anywhere = Fixed::highest();

/// The sum of pushes away from threats and walls, each of up to 1, and the narrowest gap to a threat.
struct Danger {
    Vec2 push;
    Fixed gap = comfort;

    void add(const Ship& ship, Vec2 position, Vec2 velocity, Fixed diameter) {
        const Vec2 away = ship.position - position;
        if (length_squared(away) > square(comfort + diameter)) return;
        const Fixed clearance = std::max(length(away) - (ship.scale.x + diameter) / 2, 0_fx);
        const Fixed urgency = std::max(1_fx - clearance / comfort, 0_fx);
        // Backing straight away from something faster is no escape, so it also steps off the threat's line.
        const Vec2 line = normalize(velocity);
        const Vec2 aside = cross(line, away) >= 0_fx ? perpendicular(line) : -perpendicular(line);
        push += (normalize(away - with_length_at_most(velocity * foresight, clearance)) + aside * 0.7_fx) *
                (urgency * urgency);
        gap = std::min(gap, clearance);
    }
};

Danger sense_danger(const Arena& arena, const Ship& ship) {
    constexpr Fixed wall_margin = 110_fx;
    Danger danger;
    for (const Monster& monster : arena.world.all<Monster>()) {
        danger.add(ship, monster.position, monster.velocity, monster.scale.x);
    }
    for (const Orb& orb : arena.world.all<Orb>()) danger.add(ship, orb.position, orb.velocity, orb.scale.x);

    const Vec2 margin{wall_margin, wall_margin};
    danger.push += (clamp(ship.position, margin, arena.size() - margin) - ship.position) / wall_margin;
    return danger;
}

/// Where it would like to be: at an item, on the pad if it is hurt, or within range of the monsters.
std::optional<Vec2> choose_goal(const Arena& arena, const Ship& ship, const Monster* target) {
    constexpr Fixed item_range = 320_fx;
    constexpr Fixed close_enough = 330_fx;
    const auto any = [](const auto& /*object*/) { return true; };
    if (const Item* item = nearest(arena.world.all<Item>(), ship.position, item_range, any)) return item->position;
    if (ship.health < Ship::max_health * (ship.is_on_pad ? 0.9_fx : 0.5_fx)) {
        if (const Pad* pad = nearest(arena.world.all<Pad>(), ship.position, anywhere, any)) return pad->position;
    }
    if (target != nullptr && distance(target->position, ship.position) > close_enough) return target->position;
    return std::nullopt;
}

void hold(Arena::Input& input, Key key, bool is_held) {
    input.set(key, is_held, is_held && !input.is_held(key));
}

/// Holds the keys nearest to `heading`, unless those already down are near enough.
void hold(Arena::Input& input, const Compass& keys, Vec2 heading, Fixed cosine_of_near_enough) {
    constexpr Fixed sine_of_half_a_sector = 0.38268_fx;
    const Vec2 unit = normalize(heading);
    if (dot(keys.read(input), unit) > cosine_of_near_enough) return;
    hold(input, keys.up, unit.y < -sine_of_half_a_sector);
    hold(input, keys.down, unit.y > sine_of_half_a_sector);
    hold(input, keys.left, unit.x < -sine_of_half_a_sector);
    hold(input, keys.right, unit.x > sine_of_half_a_sector);
}

void move(Arena::Input& input, const Arena& arena, const Ship& ship, const Monster* target, Rng& rng) {
    constexpr Fixed goal_weight = 0.3_fx;
    constexpr Fixed indifference = 0.08_fx;
    const Danger danger = sense_danger(arena, ship);
    Vec2 wish = danger.push;
    if (const auto goal = choose_goal(arena, ship, target)) wish += normalize(*goal - ship.position) * goal_weight;

    if (length_squared(wish) > square(indifference)) {
        hold(input, move_keys, wish, 0.75_fx);
    } else if (rng.chance(0.3_fx)) {
        hold(input, move_keys, rng.direction(), 0.75_fx);  // With nothing to do, it roams.
    }
    hold(input, Key::left_shift, danger.gap < panic && ship.shield == 0_fx && ship.dash_recharge == 0_fx);
}

void shoot(Arena::Input& input, const Arena& arena, const Ship& ship, const Monster* target) {
    const bool is_in_range = target != nullptr && distance(target->position, ship.position) < firing_range;
    if (!arena.settings.bots_use_mouse) {
        return hold(input, aim_keys, is_in_range ? target->position - ship.position : Vec2{}, 0.9_fx);
    }
    hold(input, Key::mouse_left, is_in_range);
    if (!is_in_range) return;
    const Fixed flight_time = distance(target->position, ship.position) / Missile::speed;
    const Vec2 spot = target->position + target->velocity * flight_time;
    input.pointer_x = static_cast<std::int16_t>(spot.x.floor());
    input.pointer_y = static_cast<std::int16_t>(spot.y.floor());
}

}  // namespace

Arena::Input Arena::bot(Seat seat, const Input& previous, Rng& rng) const {
    Input input = previous.guess();
    const Ship* own = ship(seat);
    if (own == nullptr || !own->is_alive() || !rng.chance(chance_to_look)) return input;

    const auto can_be_hit = [](const Monster& monster) { return monster.has_arrived(); };
    const Monster* target = nearest(world.all<Monster>(), own->position, anywhere, can_be_hit);
    move(input, *this, *own, target, rng);
    shoot(input, *this, *own, target);
    return input;
}

}  // namespace instep::arena
