#include <string>

#include <instep/arena/arena.hpp>
#include <instep/desync/virtual_match.hpp>

#include "bench.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;
using arena::Arena;

constexpr std::size_t players = 8;
constexpr Duration frame = due_time(1, default_tick_rate).time_since_epoch();

/// Firing, with a pointer that moves on every frame: every sealed turn contradicts the prediction.
void aim(VirtualMatch<Arena>& match, int frames_played) {
    for (std::size_t client = 0; client < players; ++client) {
        Arena::Input input;
        input.set(Key::mouse_left, true, false);
        input.pointer_x = static_cast<std::int16_t>(frames_played * 7 % 1280);
        input.pointer_y = static_cast<std::int16_t>(client * 96);
        match.submit(client, input);
    }
}

void play_by_mouse(const LinkProfile& link) {
    const Bytes settings = encode(Arena::Settings{.monsters = 144});
    VirtualMatch<Arena> match{{.clients = players, .link = link, .bots = false, .match = {.settings = settings}}};
    match.run_for(10s);
    const SessionStats before = match.client(0).stats();

    const int seconds = bench::is_quick() ? 1 : 60;
    const int frames = seconds * default_tick_rate;
    double total = 0;
    for (int played = 0; played < frames; ++played) {
        aim(match, played);
        match.run_for(frame);
        total += bench::time_once([&] { bench::keep(match.update(0).current); });
    }

    const SessionStats after = match.client(0).stats();
    const auto rate_of = [&](std::uint64_t SessionStats::* count) {
        return std::to_string((after.*count - before.*count) / static_cast<std::uint64_t>(seconds));
    };
    const std::string work = "Prediction per frame, eight mice on " + std::string{link.name} + " (each second " +
                             rate_of(&SessionStats::resimulated_ticks) + " ticks again, " +
                             rate_of(&SessionStats::bytes_sent) + " B up, " + rate_of(&SessionStats::bytes_received) +
                             " B down)";
    bench::report({work, total / frames});
}

const bench::Suite suite{"rollback", [] {
                             play_by_mouse(links::broadband);
                             play_by_mouse(links::lossy);
                         }};

}  // namespace
}  // namespace instep
