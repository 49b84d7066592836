#include "overlay.hpp"

#include <algorithm>
#include <array>

#include "formats.hpp"
#include "protocol/text.hpp"
#include "widgets.hpp"

namespace instep {
namespace {

constexpr std::size_t max_samples = 120;

float milliseconds(std::chrono::duration<float, std::milli> duration) {
    return duration.count();
}

struct Row {
    std::string_view label;
    std::string value;
    /// That of its series, if it is in the graph.
    Color color = theme::text;
};

}  // namespace

void Overlay::frame(Window& window, const Figures& figures) {
    const FrameTiming& timing = window.timing();
    const Sample now{milliseconds(timing.delta), milliseconds(timing.busy),
                     milliseconds(figures.round_trip.value_or(Duration{}))};
    samples_.push_back(now);
    if (samples_.size() > max_samples) samples_.pop_front();
    if (window.keys().was_pressed(Key::f3)) is_shown_ = !is_shown_;
    if (!is_shown_) return;

    const std::array rows{
        Row{"FPS", decimal(timing.frames_per_second, 0)},
        Row{"Elapsed", decimal(now.frame, 1) + " ms", theme::dim},
        Row{"Busy", decimal(now.busy, 1) + " ms", theme::accent},
        Row{"Round trip", figures.round_trip ? decimal(now.round_trip, 1) + " ms" : "-", theme::warning},
        Row{"Running", clock_text(timing.running)},
        Row{"Tick", std::to_string(figures.tick)},
        Row{"Confirmed tick", std::to_string(figures.confirmed_tick)},
        Row{"Its hash", hash_text(figures.hash)}};
    constexpr float padding = 14;
    constexpr float row_height = 19;
    constexpr Point graph{2 * max_samples, 48};
    const Rect card{{20, 20},
                    graph + Point{2 * padding, 2 * padding + row_height * static_cast<float>(rows.size()) + 4}};
    Canvas& canvas = window.canvas();
    draw_card(canvas, card);
    Point at = card.corner + Point{padding, padding + 7};
    for (const Row& row : rows) {
        canvas.text(at, row.label, {.size = 13, .color = theme::dim});
        canvas.text(at + Point{graph.x, 0}, row.value, {.size = 13, .color = row.color, .align = Align::right});
        at.y += row_height;
    }
    draw_graph(canvas, {card.end() - graph - Point{padding, padding}, graph});
}

void Overlay::draw_graph(Canvas& canvas, const Rect& rect) const {
    float top = 25;  // Milliseconds. The scale only grows, so that a steady 60 Hz looks steady.
    for (const Sample& sample : samples_) top = std::max({top, sample.frame, sample.round_trip});
    const float step = rect.size.x / max_samples;
    Point foot{rect.end().x - step * static_cast<float>(samples_.size()), rect.end().y};
    const auto rise = [&](float value) { return Point{0, rect.size.y * value / top}; };
    for (const Sample& sample : samples_) {
        canvas.rect({foot - rise(sample.frame), rise(sample.frame) + Point{step, 0}}, theme::dim.faded(0.3F));
        canvas.rect({foot - rise(sample.busy), rise(sample.busy) + Point{step, 0}}, theme::accent);
        if (sample.round_trip > 0)
            canvas.rect({foot - rise(sample.round_trip) - Point{0, 1}, {step, 2}}, theme::warning);
        foot.x += step;
    }
}

}  // namespace instep
