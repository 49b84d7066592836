#include "replay_bar.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "formats.hpp"
#include "widgets.hpp"

namespace instep {
namespace {

struct BarLayout {
    Rect card;
    Rect pause_button;
    Rect track;

    explicit BarLayout(Point canvas)
        : card{Rect::around({canvas.x / 2, canvas.y - 52}, {std::min(canvas.x - 40, 860.F), 68})},
          pause_button{card.corner + Point{14, 14}, {40, 40}},
          track{card.corner + Point{70, 19}, {card.size.x - 92, 6}} {}
};

void apply_keys(const FrameKeys& keys, Playback& playback) {
    constexpr int jump_seconds = 10;
    const ReplayPlayer& player = playback.player();
    const auto axis = [&](Key less, Key more) { return int{keys.was_pressed(more)} - int{keys.was_pressed(less)}; };
    if (keys.was_pressed(Key::space)) playback.toggle_pause();
    if (keys.was_pressed(Key::home)) playback.seek(player.first_tick());
    if (keys.was_pressed(Key::end)) playback.seek(player.last_tick());
    playback.change_speed(axis(Key::down, Key::up));

    const Tick direction = axis(Key::left, Key::right);
    if (direction == 0) return;
    if (keys.is_held(Key::left_shift) || keys.is_held(Key::right_shift)) {
        playback.seek(player.tick() + direction * jump_seconds * player.header().tick_rate);
    } else {
        playback.step(direction);
    }
}

void draw_pause_button(Canvas& canvas, Point center, bool is_paused) {
    canvas.circle(center, 20, theme::accent);
    if (is_paused) {
        for (const int rise : {-6, -3, 0, 3, 6})
            canvas.line(center + Point{-4, rise}, center + Point{7, 0}, theme::ink, 3.5F);
    } else {
        for (const int side : {-4, 4}) canvas.line(center + Point{side, -6}, center + Point{side, 6}, theme::ink, 4);
    }
}

void draw(Canvas& canvas, const BarLayout& layout, const Playback& playback) {
    const ReplayPlayer& player = playback.player();
    const Rect& track = layout.track;
    const Tick length = std::max<Tick>(1, player.last_tick() - player.first_tick());
    const float played = track.size.x * as_float(player.tick() - player.first_tick()) / as_float(length);
    const ShapeStyle pill{.corner_radius = track.size.y / 2};
    draw_card(canvas, layout.card);
    draw_pause_button(canvas, layout.pause_button.center(), playback.is_paused());
    canvas.rect(track, theme::dim.faded(0.3F), pill);
    canvas.rect({track.corner, {played, track.size.y}}, theme::accent, pill);
    canvas.circle({track.corner.x + played, track.center().y}, 8, theme::text);

    const auto time = [&](Tick tick) {
        return clock_text(due_time(tick, player.header().tick_rate).time_since_epoch());
    };
    const float row = layout.card.end().y - 21;
    const double speed = playback.speed();
    canvas.text({track.corner.x, row},
                time(player.tick()) + " / " + time(player.last_tick()) + "    tick " + std::to_string(player.tick()) +
                    "    " + decimal(speed, speed < 1 ? 2 : 0) + "×",
                {.size = 14, .color = theme::text});
    canvas.text({track.end().x, row}, "Space pause    ← → step    ↑ ↓ speed",
                {.size = 13, .color = theme::dim, .align = Align::right});
}

}  // namespace

bool ReplayBar::frame(Window& window, Playback& playback) {
    const ReplayPlayer& player = playback.player();
    const auto state = [&] { return std::tuple{player.tick(), playback.is_paused(), playback.speed()}; };
    const auto before = state();
    const BarLayout layout{window.canvas().size()};
    const FrameKeys& keys = window.keys();

    apply_keys(keys, playback);
    if (was_clicked(keys, layout.pause_button)) playback.toggle_pause();
    is_dragging_ = was_clicked(keys, layout.track.grown(12)) || (is_dragging_ && keys.is_held(Key::mouse_left));
    if (is_dragging_) {
        const double share = std::clamp((keys.pointer.x - layout.track.corner.x) / layout.track.size.x, 0.F, 1.F);
        playback.seek(player.first_tick() +
                      std::llround(share * static_cast<double>(player.last_tick() - player.first_tick())));
    }
    draw(window.canvas(), layout, playback);
    return state() != before;
}

}  // namespace instep
