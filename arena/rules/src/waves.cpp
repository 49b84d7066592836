#include <array>

#include "context.hpp"

namespace instep::arena {
namespace {

constexpr Fixed breather = 1.5_fx;        ///< Before a wave's first pack.
constexpr Fixed swarm_wave_time = 30_fx;  ///< A swarm is never cleared.
constexpr std::uint32_t boss_every = 5;
constexpr std::uint32_t lives_each = 2;

/// Each wave adds the next kind to the draw.
struct Share {
    MonsterKind kind;
    std::uint32_t weight;
};
constexpr std::array shares{Share{MonsterKind::swayer, 30}, Share{MonsterKind::chaser, 30},
                            Share{MonsterKind::hopper, 25}, Share{MonsterKind::spitter, 11},
                            Share{MonsterKind::brute, 4}};

MonsterKind draw_kind(std::size_t kinds, Rng& rng) {
    const auto in_draw = std::span{shares}.first(std::min(kinds, shares.size()));
    std::uint32_t total = 0;
    for (const Share& share : in_draw) total += share.weight;
    std::uint32_t ticket = rng.below(total);
    for (const Share& share : in_draw) {
        if (ticket < share.weight) return share.kind;
        ticket -= share.weight;
    }
    return in_draw.back().kind;
}

/// Somewhere not on top of a ship, if a few tries find such a place.
Vec2 draw_place(Context& context) {
    constexpr int tries = 6;
    constexpr Fixed elbow_room = 200_fx;
    const auto is_alive = [](const Ship& ship) { return ship.is_alive(); };
    Vec2 place;
    for (int attempt = 0; attempt < tries; ++attempt) {
        place = context.rng.between(Vec2{}, context.size);
        if (nearest(context.world.all<Ship>(), place, elbow_room, is_alive) == nullptr) break;
    }
    return place;
}

std::uint32_t team_size(const Context& context) {
    return std::max(static_cast<std::uint32_t>(context.step.players().size()), 1U);
}

void spawn_pack(Wave& wave, Context& context) {
    constexpr Vec2 scatter{50_fx, 50_fx};
    const Vec2 centre = draw_place(context);
    const std::uint32_t count = std::min(3 + wave.number / 2, wave.to_come);
    for (std::uint32_t index = 0; index < count; ++index) {
        const MonsterKind kind = draw_kind(wave.number + 1, context.rng);
        const Vec2 place = context.rng.between(centre - scatter, centre + scatter);
        spawn_monster(kind, place, Monster::warp_time, context);
    }
    wave.to_come -= count;
}

/// Sends packs until the wave's count is spent. True once they are all dead.
bool run_wave(Wave& wave, Context& context) {
    constexpr std::size_t crowd = 250;  // No more packs while this many are alive.
    const std::size_t alive = context.world.all<Monster>().size();
    if (wave.to_come == 0) return alive == 0;

    // A team that has cleared the field need not wait.
    const bool is_due = context.count_down(wave.next_pack) || (alive == 0 && wave.elapsed > breather);
    if (is_due && alive < crowd) {
        spawn_pack(wave, context);
        wave.next_pack = 3.6_fx / static_cast<std::int32_t>(team_size(context) + 1);
    }
    return false;
}

/// Replaces the dead. True once the wave's time is up.
bool run_swarm(const Wave& wave, Context& context) {
    const auto wanted = static_cast<std::size_t>(context.arena.settings.monsters);
    for (std::size_t alive = context.world.all<Monster>().size(); alive < wanted; ++alive) {
        const MonsterKind kind = draw_kind(shares.size(), context.rng);
        const Vec2 place = draw_place(context);
        spawn_monster(kind, place, Monster::warp_time, context);
    }
    return wave.elapsed >= swarm_wave_time;
}

}  // namespace

void Wave::enter(Context& context) {
    const Vec2 middle = context.size / 2;
    const Vec2 reach = screen_size * 0.38_fx;
    context.world.spawn(Pad{.position = context.rng.between(middle - reach, middle + reach)});
    if (context.arena.settings.is_swarm()) return;

    const std::uint32_t team = team_size(context);
    if (number == 1) context.arena.lives = 1 + lives_each * team;
    to_come = (4 + 3 * number) * (team + 1);
    next_pack = breather;
    if (number % boss_every != 0) return;
    const std::uint32_t bosses = number / boss_every * (1 + team / 4);
    for (std::uint32_t index = 0; index < bosses; ++index) {
        spawn_monster(MonsterKind::boss, draw_place(context), 2 * breather, context);
    }
}

void Wave::update(Context& context) {
    Arena& arena = context.arena;
    // The last to leave ends the round, so that whoever comes next starts afresh.
    if (context.step.players().empty()) return arena.scenes.change_to(Scoreboard{.wave = number});

    elapsed =
        std::max(elapsed, wrapping_add(elapsed, context.seconds));  // Stops after nine hours, where it would wrap.
    if (!(arena.settings.is_swarm() ? run_swarm(*this, context) : run_wave(*this, context))) return;
    if (number < per_round)
        arena.scenes.change_to(Wave{.number = number + 1});
    else
        arena.scenes.change_to(Scoreboard{.wave = number, .is_victory = true});
}

void Wave::exit(Context& context) {  // NOLINT(readability-convert-member-functions-to-static)
    context.world.remove_all<Pad>();
    context.world.remove_all<Orb>();
}

void Wave::validate() const {
    if (number < 1 || number > per_round) throw DecodeError{"a wave's number is out of range"};
}

}  // namespace instep::arena
