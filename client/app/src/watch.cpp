#include <vector>

#include <instep/common/text.hpp>

#include "desktop.hpp"
#include "playback.hpp"
#include "replay_bar.hpp"

namespace instep {

void watch_replay(Desktop& desktop, Playback& playback) {
    Window& window = desktop.window;
    const ReplayPlayer& player = playback.player();
    ReplayBar bar;
    EffectId last_effect = 0;
    while (window.next_frame() && !window.keys().was_pressed(Key::escape)) {
        const bool was_paused = playback.is_paused();
        playback.advance(bar.is_dragging() ? Duration{} : std::chrono::round<Duration>(window.timing().delta));
        const bool has_ended = playback.is_paused() && !was_paused;

        std::vector<Effect<Bytes>> effects;
        for (const Bytes& effect : playback.effects()) effects.push_back({++last_effect, player.tick(), true, effect});
        const ViewBase common{.status = Status::playing,
                              .has_state = true,
                              .tick_rate = player.header().tick_rate,
                              .tick = player.tick(),
                              .blend = playback.blend().to_float(),
                              .confirmed_tick = player.tick(),
                              .hash = player.recorded_hash()};
        desktop.presenter->draw(window.canvas(), {common, &playback.previous(), &player.simulation(), effects},
                                window.timing());
        desktop.overlay.frame(window, {common.tick, common.hash});

        if (bar.frame(window, playback) || has_ended) {
            desktop.reporter.events().write("playback", {{"tick", player.tick()},
                                                         {"hash", hash_text(player.recorded_hash())},
                                                         {"paused", playback.is_paused()},
                                                         {"speed", playback.speed()}});
        }
    }
}

}  // namespace instep
