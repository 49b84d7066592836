#include "widgets.hpp"

#include <algorithm>
#include <cmath>

namespace instep {
namespace {

constexpr float control_radius = 8;

}  // namespace

void draw_card(Canvas& canvas, const Rect& rect) {
    constexpr float radius = 14;
    canvas.rect(rect, theme::ink.faded(0.88F), {.corner_radius = radius});
    canvas.rect(rect, theme::dim.faded(0.3F), {.corner_radius = radius, .outline = 1});
}

void draw_card(Canvas& canvas, const Rect& rect, Color mood) {
    draw_card(canvas, rect);
    canvas.rect(Rect::around({rect.center().x, rect.corner.y}, {rect.size.x / 2, 4}), mood, {.corner_radius = 2});
}

Rect place_card(const Canvas& canvas, Point size) {
    constexpr float margin = 16;
    const Point room = canvas.size();
    return Rect::around({room.x / 2, std::min(0.62F * room.y, room.y - size.y / 2 - margin)}, size);
}

float paragraph(Canvas& canvas, Point top_center, std::string_view text, TextStyle style, bool draw) {
    constexpr int max_lines = 6;
    const float line_height = 1.45F * style.size;
    const TextStyle unlimited{.size = style.size, .bold = style.bold};
    style.align = Align::center;
    float height = 0;
    for (int line = 1; !text.empty(); ++line) {
        std::size_t end = line == max_lines ? text.size() : std::min(text.find(' '), text.size());
        while (end < text.size()) {
            const std::size_t next = std::min(text.find(' ', end + 1), text.size());
            if (canvas.text_width(text.substr(0, next), unlimited) > style.max_width) break;
            end = next;
        }
        if (draw) canvas.text(top_center + Point{0, height + line_height / 2}, text.substr(0, end), style);
        text.remove_prefix(std::min(end + 1, text.size()));
        height += line_height;
    }
    return height;
}

bool was_clicked(const FrameKeys& keys, const Rect& rect) {
    return keys.was_pressed(Key::mouse_left) && rect.contains(keys.pointer);
}

bool was_confirmed(const FrameKeys& keys) {
    return keys.was_pressed(Key::enter) || keys.was_pressed(Key::numpad_enter);
}

bool button(Window& window, const Rect& rect, std::string_view label, bool is_default) {
    Canvas& canvas = window.canvas();
    canvas.rect(rect, is_default ? theme::accent : theme::dim.faded(0.2F), {.corner_radius = control_radius});
    if (rect.contains(window.keys().pointer)) canvas.rect(rect, white.faded(0.15F), {.corner_radius = control_radius});
    canvas.text(rect.center(), label,
                {.size = 15, .color = is_default ? theme::ink : theme::text, .align = Align::center, .bold = true});
    return was_clicked(window.keys(), rect) || (is_default && was_confirmed(window.keys()));
}

void text_field(Window& window, const Rect& rect, const TextField& field, bool has_focus) {
    constexpr float inset = 12;
    if (has_focus) window.edit_text(*field.text, field.max_bytes);
    Canvas& canvas = window.canvas();
    canvas.text(rect.corner + Point{2, -12}, field.label,
                {.size = 13, .color = has_focus ? theme::accent : theme::dim});
    canvas.rect(rect, theme::dim.faded(0.12F), {.corner_radius = control_radius});
    if (has_focus) canvas.rect(rect, theme::accent, {.corner_radius = control_radius, .outline = 1.5F});

    const Point start{rect.corner.x + inset, rect.center().y};
    TextStyle style{.size = 17, .color = theme::text, .max_width = rect.size.x - 2 * inset};
    const std::string shown = field.is_secret ? std::string(field.text->size(), '*') : *field.text;
    // Long text shrinks before it is cut short, so that what is being typed stays in sight.
    const float natural_width = canvas.text_width(shown, {.size = style.size});
    if (natural_width > style.max_width)
        style.size = std::max(8.F, std::floor(style.size * style.max_width / natural_width) - 1);
    canvas.text(start, shown, style);
    if (shown.empty()) canvas.text(start, field.placeholder, {.size = style.size, .color = theme::dim.faded(0.6F)});

    const bool caret_is_on = std::fmod(window.timing().running.count(), 1.0) < 0.6;
    if (has_focus && caret_is_on)
        canvas.rect({start + Point{canvas.text_width(shown, style), -10}, {2, 20}}, theme::accent);
}

}  // namespace instep
