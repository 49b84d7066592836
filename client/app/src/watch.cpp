#include <vector>

#include "playback.hpp"
#include "protocol/text.hpp"
#include "replay_bar.hpp"
#include "screen_context.hpp"
#include "widgets.hpp"

namespace instep {
namespace {

void draw_warning(Canvas& canvas, std::string_view text) {
    constexpr float inset = 16;
    const TextStyle style{.size = 16, .color = theme::failure, .max_width = 560};
    const Point size{style.max_width + 2 * inset, paragraph(canvas, {}, text, style, false) + 2 * inset};
    const Rect card = Rect::around({canvas.size().x / 2, canvas.size().y - 100 - size.y / 2}, size);
    draw_card(canvas, card, theme::failure);
    paragraph(canvas, {card.center().x, card.corner.y + inset}, text, style);
}

}  // namespace

void watch_replay(ScreenContext& context, Playback& playback) {
    Window& window = context.window;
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
                              .hash = player.hash()};
        context.presenter->draw(window.canvas(), {common, &playback.previous(), &player.simulation(), effects},
                                window.timing());
        context.overlay.frame(window, {common.tick, common.tick, common.hash});
        if (const std::string warning = playback.warning(); !warning.empty()) draw_warning(window.canvas(), warning);

        if (bar.frame(window, playback) || has_ended) {
            context.reporter.events().write("playback", {{"tick", player.tick()},
                                                         {"hash", hash_text(player.hash())},
                                                         {"paused", playback.is_paused()},
                                                         {"speed", playback.speed()}});
        }
    }
}

}  // namespace instep
