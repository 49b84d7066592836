// The scenes between the waves.

#include <chrono>

#include "context.hpp"

namespace instep::arena {
namespace {

bool anyone_taps(Key key, const Context& context) {
    const auto taps = [&](const auto& player) { return player.key(key) == KeyState::tap; };
    return std::ranges::any_of(context.step.players(), taps);
}

/// Runs a scene's timer, which Enter cuts short.
bool is_over(Fixed& time_left, const Context& context) {
    if (anyone_taps(Key::enter, context)) time_left = 0_fx;
    return context.count_down(time_left);
}

}  // namespace

void Start::update(Context& context) {
    Arena& arena = context.arena;
    if (context.step.players().empty()) return;
    if (anyone_taps(Key::g, context)) return arena.scenes.change_to(Gallery{});
    if (!is_over(time_left, context)) return;

    ++arena.round;
    for (Ship& ship : context.world.all<Ship>()) ship.score = ship.kills = ship.deaths = 0;
    arena.scenes.change_to(Wave{});
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): `Scenes` calls these on a scene.

void Scoreboard::enter(Context& context) {
    context.world.remove_all<Monster>();
    context.world.remove_all<Item>();
    for (Ship& ship : context.world.all<Ship>()) {
        if (!ship.is_alive()) launch(ship, context);
        ship.health = Ship::max_health;
    }
}

void Scoreboard::update(Context& context) {
    if (is_over(time_left, context) && !context.arena.result()) context.arena.scenes.change_to(Start{});
}

void Gallery::enter(Context& context) {
    constexpr int columns = 3;  // In, out and in-out.
    constexpr Vec2 first_track{140_fx, 110_fx};
    constexpr Vec2 spacing{400_fx, 64_fx};
    const Vec2 corner = (context.size - screen_size) / 2;
    for (int index = 0; index < easing_count; ++index) {
        const Vec2 start = corner + first_track + Vec2{spacing.x * (index % columns), spacing.y * (index / columns)};
        context.world.spawn(Dancer{.position = start, .track_start = start, .easing = static_cast<Easing>(index)});
    }
}

void Gallery::update(Context& context) {
    if (anyone_taps(Key::g, context) || anyone_taps(Key::enter, context)) context.arena.scenes.change_to(Start{});
}

void Gallery::exit(Context& context) {
    context.world.remove_all<Dancer>();
}

// NOLINTEND(readability-convert-member-functions-to-static)

void Dancer::update(Context& context) {
    using namespace std::chrono_literals;
    // Of five seconds: two to go, a half to rest, two to come back, and a half to rest.
    const Fixed time = context.step.phase(5s) * 5;
    const Fixed along = ease(easing, time / 2) - ease(easing, (time - 2.5_fx) / 2);
    position = track_start + Vec2{track_length * along, 0_fx};
}

}  // namespace instep::arena
