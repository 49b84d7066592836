#include <instep/sim/trig.hpp>

#include "context.hpp"

namespace instep::arena {
namespace {

constexpr Fixed respawn_time = 2.5_fx;
constexpr Fixed launch_shield_time = 2_fx;
constexpr Fixed mercy_time = 0.4_fx;  ///< After a hit, so that a crowd cannot wreck a ship at once.
constexpr Fixed dash_time = 0.16_fx;
constexpr Fixed dash_speed = 950_fx;
constexpr Fixed orb_damage = 15_fx;
constexpr Fixed pad_repair_per_second = 12_fx;
constexpr Fixed item_repair = 40_fx;
constexpr Fixed weapon_item_time = 10_fx;
constexpr Fixed shield_item_time = 6_fx;

/// A sunflower's spiral around the centre, which keeps all 64 seats apart and on one screen.
Vec2 starting_place(Seat seat, Vec2 world_size) {
    constexpr Fixed golden_angle = 2.39996_fx;
    const Fixed radius = 50_fx + 4_fx * seat;
    return world_size / 2 + direction(golden_angle * seat) * radius;
}

void report(const Ship& ship, EffectKind kind, Context& context) {
    context.step.emit({.kind = kind, .position = ship.position, .seat = ship.seat});
}

void repair(Ship& ship, Fixed amount) {
    ship.health = std::min(ship.health + amount, Ship::max_health);
}

void wreck(Ship& ship, Context& context) {
    ship.health = ship.rapid = ship.spread = ship.dash = 0_fx;
    ship.velocity = {};
    ship.respawn = respawn_time;
    ++ship.deaths;
    report(ship, EffectKind::ship_death, context);

    Arena& arena = context.arena;
    const Wave* wave = arena.scenes.get<Wave>();
    if (wave == nullptr || arena.settings.is_swarm()) return;
    if (arena.lives == 0)
        arena.scenes.change_to(Scoreboard{.wave = wave->number, .is_victory = false});
    else
        --arena.lives;
}

/// A player whose connection dropped cannot dodge, so they do not cost the team its lives.
void hurt(Ship& ship, Fixed damage, Context& context) {
    if (!ship.is_alive() || ship.shield > 0_fx || !ship.is_connected) return;
    ship.health -= damage;
    if (!ship.is_alive()) return wreck(ship, context);
    ship.shield = mercy_time;
    report(ship, EffectKind::ship_hurt, context);
}

void steer(Ship& ship, const Player<Arena::Input>& player, Context& context) {
    const Vec2 heading = move_keys.read(player.input);
    const bool wants_dash = player.input.was_pressed(Key::left_shift) || player.input.was_pressed(Key::mouse_right);
    if (context.count_down(ship.dash_recharge) && wants_dash) {
        ship.velocity = (heading == Vec2{} ? ship.aim : heading) * dash_speed;
        ship.dash = dash_time;
        ship.dash_recharge = Ship::dash_recharge_time;
        ship.shield = std::max(ship.shield, 2 * dash_time);
        report(ship, EffectKind::dash, context);
    } else if (context.count_down(ship.dash)) {
        ship.velocity = heading * Ship::speed;
    }
    ship.position = context.inside(ship.position + context.step.per_second(ship.velocity), ship.scale.x);
}

}  // namespace

void spawn_ship(const Player<Arena::Input>& player, Context& context) {
    Ship ship{.seat = player.seat, .name = player.name};
    launch(ship, context);
    context.world.spawn(std::move(ship));
}

void launch(Ship& ship, Context& context) {
    ship.position = starting_place(ship.seat, context.size);
    ship.health = Ship::max_health;
    ship.respawn = 0_fx;
    ship.shield = launch_shield_time;
    report(ship, EffectKind::respawn, context);
}

void Ship::update(Context& context) {
    const auto* player = context.step.find_player(seat);
    if (player == nullptr) return context.world.remove(*this);
    is_connected = player->connected;
    if (!is_alive()) {
        if (context.count_down(respawn)) launch(*this, context);
        return;
    }
    context.count_down(shield);
    context.count_down(rapid);
    context.count_down(spread);
    if (is_on_pad) repair(*this, context.step.per_second(pad_repair_per_second));
    steer(*this, *player, context);
    aim_and_fire(*this, *player, context);
}

void Ship::touch(Monster& monster, Touch touch, Context& context) {
    if (touch == Touch::exit || !is_alive() || !monster.has_arrived()) return;
    // A collision wounds both, and a dash rams without harm.
    const bool is_blow = dash > 0_fx ? touch == Touch::enter : shield == 0_fx && is_connected;
    if (!is_blow) return;
    hurt(*this, contact_damage(monster.kind), context);
    wound(monster, this, seat, context);
}

void Ship::touch(Orb& orb, Touch touch, Context& context) {
    if (touch == Touch::exit || !is_alive()) return;
    hurt(*this, orb_damage, context);
    context.world.remove(orb);
}

void Ship::touch(Item& item, Touch touch, Context& context) {
    if (touch == Touch::exit || !is_alive()) return;
    switch (item.kind) {
        case ItemKind::rapid: rapid = weapon_item_time; break;
        case ItemKind::spread: spread = weapon_item_time; break;
        case ItemKind::shield: shield = shield_item_time; break;
        case ItemKind::nova: fire_ring(*this, context); break;
        default: repair(*this, item_repair); break;
    }
    context.step.emit({.kind = EffectKind::pickup, .position = item.position, .seat = seat, .item = item.kind});
    context.world.remove(item);
}

void Ship::touch(Pad& /*pad*/, Touch touch, Context& /*context*/) {
    is_on_pad = touch != Touch::exit;
}

void Ship::validate() const {
    if (seat >= max_seats) throw DecodeError{"a ship's seat is out of range"};
}

void Item::update(Context& context) {
    if (context.count_down(time_left)) context.world.remove(*this);
}

}  // namespace instep::arena
