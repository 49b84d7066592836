#include <instep/arena/arena.hpp>

#include <bitset>
#include <tuple>

#include <instep/sim/sqrt.hpp>

#include "context.hpp"

namespace instep::arena {

Vec2 Arena::size() const {
    if (settings.monsters <= swarm_per_screen) return screen_size;
    const Vec2 exact = screen_size * sqrt(Fixed::ratio(settings.monsters, swarm_per_screen));
    return {Fixed{exact.x.floor()}, Fixed{exact.y.floor()}};
}

const Ship* Arena::ship(Seat seat) const {
    const auto ships = world.all<Ship>();
    const auto found = std::ranges::find(ships, seat, &Ship::seat);
    return found == ships.end() ? nullptr : &*found;
}

std::vector<Arena::Standing> Arena::standings() const {
    std::vector<Standing> lines;
    for (const Ship& one : world.all<Ship>()) lines.push_back({one.seat, one.name, one.score, one.kills, one.deaths});
    std::ranges::sort(lines, [](const Standing& a, const Standing& b) {
        return std::tie(b.score, a.seat) < std::tie(a.score, b.seat);
    });
    return lines;
}

void Arena::step(Step<Input, Effect>& step) {
    Context context{*this, step};
    if (step.tick() == 1 && settings.gallery) scenes.change_to(Gallery{});

    // A ship whose seat is empty removes itself. A seat can also change hands within one tick.
    std::bitset<max_seats> is_new;
    for (const Seat seat : step.joined()) is_new.set(seat);
    for (const Ship& one : world.all<Ship>()) {
        if (is_new[one.seat]) world.remove(one);
    }
    for (const auto& player : step.players()) {
        if (is_new[player.seat]) spawn_ship(player, context);
    }

    scenes.update(context);
    world.update(context);
}

std::optional<Arena::Result> Arena::result() const {
    const auto* scoreboard = scenes.get<Scoreboard>();
    const bool is_last_round = settings.rounds != 0 && round >= settings.rounds;
    if (scoreboard == nullptr || !is_last_round || scoreboard->time_left > 0_fx) return std::nullopt;
    return Result{standings()};
}

void Arena::Settings::validate() const {
    if (monsters < by_wave || monsters > max_monsters) {
        throw DecodeError{"monsters must be from 0 to " + std::to_string(max_monsters) + ", or -1 for waves"};
    }
}

void Arena::validate() const {
    if (!world.spawned<Ship>().empty() || !world.spawned<Missile>().empty()) {
        throw DecodeError{"a ship or a missile is waiting to spawn between ticks"};
    }
    std::bitset<max_seats> has_ship;
    for (const Ship& one : world.all<Ship>()) {
        if (has_ship[one.seat]) throw DecodeError{"two ships have one seat"};
        has_ship.set(one.seat);
    }
    for (const Missile& missile : world.all<Missile>()) {
        if (missile.seat >= max_seats || !world.was_issued(missile.owner)) {
            throw DecodeError{"a missile belongs to a ship that never existed"};
        }
    }
}

}  // namespace instep::arena
