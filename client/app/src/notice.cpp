#include "notice.hpp"

#include <cmath>

namespace instep {
namespace {

void draw_busy_dots(Window& window, Point center) {
    for (const int dot : {-1, 0, 1}) {
        const auto wave = static_cast<float>(std::sin(6 * window.timing().running.count() - dot));
        window.canvas().circle(center + Point{18 * dot, 0}, 4, theme::accent.faded(0.6F + 0.4F * wave));
    }
}

}  // namespace

Reply show_notice(Window& window, const Notice& notice) {
    constexpr float width = 520;
    constexpr float padding = 28;
    constexpr float title_height = 44;
    constexpr Point button_size{150, 40};
    Canvas& canvas = window.canvas();
    const TextStyle detail{.size = 16, .color = theme::dim, .max_width = width - 2 * padding};
    const float text_height = title_height + paragraph(canvas, {}, notice.detail, detail, false);
    const float dots_height = notice.is_busy ? 28 : 0;
    const Rect card = place_card(canvas, {width, text_height + dots_height + button_size.y + 2 * padding + 16});
    draw_card(canvas, card, notice.color);

    const Point top{card.center().x, card.corner.y + padding};
    canvas.text(top + Point{0, 14}, notice.title,
                {.size = 26, .color = notice.color, .align = Align::center, .bold = true});
    paragraph(canvas, top + Point{0, title_height}, notice.detail, detail);
    if (notice.is_busy) draw_busy_dots(window, top + Point{0, text_height + 18});

    const Point row{top.x, card.end().y - padding - button_size.y / 2};
    const Point apart{notice.accept.empty() ? 0 : button_size.x / 2 + 6, 0};
    const bool accepted =
        !notice.accept.empty() && button(window, Rect::around(row - apart, button_size), notice.accept, true);
    const bool dismissed = button(window, Rect::around(row + apart, button_size), notice.dismiss, false);
    if (dismissed || window.keys().was_pressed(Key::escape)) return Reply::dismissed;
    return accepted ? Reply::accepted : Reply::none;
}

}  // namespace instep
