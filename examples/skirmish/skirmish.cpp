#include "skirmish.hpp"

#include <algorithm>

namespace skirmish {
namespace {

using namespace instep::literals;
using instep::Fixed;

constexpr Vec2 far_corner{Fixed{columns * cell_size - 1}, Fixed{rows * cell_size - 1}};
constexpr std::uint8_t full_health = 20;

Vec2 on_field(Vec2 position) {
    return clamp(position, {}, far_corner);
}

std::size_t cell_at(Vec2 position) {
    const Vec2 inside = on_field(position);
    const auto row = static_cast<std::size_t>(inside.y.floor() / cell_size);
    const auto column = static_cast<std::size_t>(inside.x.floor() / cell_size);
    return row * columns + column;
}

}  // namespace

Skirmish::Content Skirmish::load_content() {
    struct Lake {
        int column, row, radius;
    };
    constexpr std::array<std::array<Lake, 3>, map_count> lakes{{{{{80, 12, 15}, {68, 52, 9}, {94, 76, 12}}},
                                                                {{{80, 45, 26}, {58, 8, 7}, {102, 82, 7}}},
                                                                {{{80, 6, 18}, {80, 84, 18}, {80, 45, 8}}}}};
    Content maps;
    for (std::size_t map = 0; map < map_count; ++map) {
        for (int cell = 0; cell < columns * rows; ++cell) {
            maps.water[map].push_back(std::ranges::any_of(lakes[map], [cell](const Lake& lake) {
                const int across = cell % columns - lake.column;
                const int down = cell / columns - lake.row;
                return across * across + down * down < lake.radius * lake.radius;
            }));
        }
    }
    return maps;
}

void Skirmish::step(Step& step, const Content& maps) {
    if (!deployed) deploy(step.rng());
    for (const Command& command : step.commands()) night = command.night;
    for (const auto& player : step.players()) {
        if (player.seat >= army_count) continue;
        for (const Order& order : player.input.list) obey(player.seat, order, step.rng());
    }
    march(step, maps);
    fight(step);
}

void Skirmish::deploy(instep::Rng& rng) {
    for (UnitId id = 0; id < settings.units; ++id) {
        const auto army = static_cast<std::uint8_t>(id % army_count);
        Vec2 position = rng.between(Vec2{40_fx, 40_fx}, Vec2{360_fx, far_corner.y - 40_fx});
        if (army == 1) position.x = far_corner.x - position.x;
        units.push_back({position, position, id, army, full_health});
    }
    deployed = true;
}

/// An order comes from a player's machine, so it may name any unit and any place.
void Skirmish::obey(instep::Seat seat, const Order& order, instep::Rng& rng) {
    constexpr Vec2 spread{60_fx, 60_fx};
    for (const UnitId id : order.units) {
        const auto unit = std::ranges::lower_bound(units, id, {}, &Unit::id);
        if (unit == units.end() || unit->id != id || unit->army != seat) continue;
        unit->goal = on_field(on_field(order.goal) + rng.between(-spread, spread));
    }
    ++orders_obeyed[seat];
}

void Skirmish::march(const Step& step, const Content& maps) {
    const Fixed stride = step.per_second(night ? settings.speed / 2 : settings.speed);
    for (Unit& unit : units) {
        const bool wading = maps.water[settings.map][cell_at(unit.position)] != 0;
        unit.position += with_length_at_most(unit.goal - unit.position, wading ? stride / 4 : stride);
    }
}

void Skirmish::fight(Step& step) {
    std::array<std::uint8_t, columns * rows> armies_present{};  // A bit for each army.
    const auto bit_of = [](const Unit& unit) { return static_cast<std::uint8_t>(unit.army == 0 ? 1 : 2); };
    for (const Unit& unit : units) armies_present[cell_at(unit.position)] |= bit_of(unit);

    for (Unit& unit : units) {
        const bool meets_enemy = armies_present[cell_at(unit.position)] != bit_of(unit);
        if (meets_enemy && step.rng().chance(1, 2) && --unit.health == 0) step.emit({unit.position});
    }
    std::erase_if(units, [](const Unit& unit) { return unit.health == 0; });
}

std::optional<Skirmish::Result> Skirmish::result() const {
    if (!deployed) return std::nullopt;
    if (units.empty()) return Result{};
    const std::uint8_t army = units.front().army;
    if (std::ranges::any_of(units, [army](const Unit& unit) { return unit.army != army; })) return std::nullopt;
    return Result{army, static_cast<std::uint16_t>(units.size())};
}

/// About twice a second, sends a squad of random size to where some unit stands.
Orders Skirmish::bot(instep::Seat seat, const Input& /*previous*/, instep::Rng& rng) const {
    if (units.empty() || !rng.chance(2, tick_rate)) return {};
    const auto count = static_cast<std::uint32_t>(units.size());
    Order order{.goal = units[rng.below(count)].position};
    const std::size_t squad = 1 + rng.below(Order::max_units);
    for (std::size_t index = rng.below(count); index < count && order.units.size() < squad; ++index) {
        if (units[index].army == seat) order.units.push_back(units[index].id);
    }
    return {{order}};
}

}  // namespace skirmish
