#include <cstdlib>

#include <instep/sim/trig.hpp>

#include "context.hpp"

namespace instep::arena {
namespace {

constexpr Fixed reload_time = 0.16_fx;
constexpr Fixed spread_angle = 0.18_fx;
constexpr int missiles_in_a_ring = 32;
constexpr Fixed assist_range = 560_fx;

/// Keys give only eight directions, so they aim at the nearest monster within about 25 degrees of theirs.
Vec2 assisted(Vec2 heading, const Ship& ship, Context& context) {
    const Monster* target = nullptr;
    std::int64_t least_ahead = Wide{assist_range}.raw();
    for (const Monster& monster : context.world.all<Monster>()) {
        const Vec2 offset = monster.position - ship.position;
        // `dot` and `cross`, without their checks for overflow, which a unit vector cannot cause.
        const auto times = [](Fixed a, Fixed b) { return Wide::product(a, b).raw(); };
        const std::int64_t ahead = times(heading.x, offset.x) + times(heading.y, offset.y);
        const std::int64_t aside = std::abs(times(heading.x, offset.y) - times(heading.y, offset.x));
        // Both conditions in one test, which is rarely true and so is well predicted.
        if (std::max(2 * aside - ahead, ahead - least_ahead) < 0 && monster.has_arrived()) {
            target = &monster;
            least_ahead = ahead;
        }
    }
    return target == nullptr ? heading : normalize(target->position - ship.position);
}

void fire(const Ship& ship, Vec2 heading, Context& context) {
    context.world.spawn(Missile{.position = ship.position,
                                .velocity = heading * Missile::speed,
                                .owner = context.world.id_of(ship),
                                .seat = ship.seat});
}

}  // namespace

void aim_and_fire(Ship& ship, const Player<Arena::Input>& player, Context& context) {
    const Arena::Input& input = player.input;
    const Vec2 key_heading = aim_keys.read(input);
    const bool aims_by_keys = key_heading != Vec2{};
    const bool uses_mouse = input.pointer_x != player.previous.pointer_x ||
                            input.pointer_y != player.previous.pointer_y || input.is_active(Key::mouse_left);
    ship.aims_by_mouse = !aims_by_keys && (uses_mouse || ship.aims_by_mouse);
    if (ship.aims_by_mouse) {
        const Vec2 offset = Vec2{Fixed{input.pointer_x}, Fixed{input.pointer_y}} - ship.position;
        if (offset != Vec2{}) ship.aim = normalize(offset);
    }

    // What the timer overshoots is carried into the next shot, so the rate of fire does not depend on the tick rate.
    ship.reload -= context.seconds;
    if (ship.reload > 0_fx) return;
    if (!aims_by_keys && !input.is_active(Key::space) && !input.is_active(Key::mouse_left)) {
        ship.reload = 0_fx;
        return;
    }
    ship.reload = std::max(ship.reload + (ship.rapid > 0_fx ? reload_time / 2 : reload_time), 0_fx);

    if (aims_by_keys) ship.aim = assisted(key_heading, ship, context);
    fire(ship, ship.aim, context);
    if (ship.spread > 0_fx) {
        fire(ship, rotate(ship.aim, -spread_angle), context);
        fire(ship, rotate(ship.aim, spread_angle), context);
    }
    context.step.emit({.kind = EffectKind::shot, .position = ship.position, .seat = ship.seat});
}

void fire_ring(const Ship& ship, Context& context) {
    for (int index = 0; index < missiles_in_a_ring; ++index) {
        fire(ship, direction(two_pi * index / missiles_in_a_ring), context);
    }
}

void Missile::update(Context& context) {
    context.fly(*this);
}

void Missile::touch(Monster& monster, Touch touch, Context& context) {
    if (touch == Touch::exit || !monster.has_arrived()) return;
    wound(monster, context.world.find(owner), static_cast<Seat>(seat), context);
    context.world.remove(*this);
}

void Orb::update(Context& context) {
    context.fly(*this);
}

}  // namespace instep::arena
