#include "stage.hpp"

#include <algorithm>

namespace instep::arena {

void Stage::panel(const Rect& rect, float opacity) const {
    constexpr float radius = 12;
    canvas.rect(rect, palette::ink.faded(opacity), {.corner_radius = radius});
    canvas.rect(rect, palette::dim.faded(0.25F), {.corner_radius = radius, .outline = 1});
}

void Stage::bar(const Rect& rect, float share, Color color) const {
    const ShapeStyle pill{.corner_radius = rect.size.y / 2};
    canvas.rect(rect, palette::dim.faded(0.25F), pill);
    canvas.rect({rect.corner, {rect.size.x * std::clamp(share, 0.F, 1.F), rect.size.y}}, color, pill);
}

void Stage::badge(Point at, Seat seat, float width) const {
    canvas.sprite(art.ship, at, {.width = width, .angle = -full_turn / 4, .tint = team_color(seat)});
}

std::string display_name(const std::string& name, Seat seat) {
    return name.empty() ? "Player " + std::to_string(seat + 1) : name;
}

std::string countdown(Fixed seconds) {
    return std::to_string(std::max(1, seconds.ceil()));
}

}  // namespace instep::arena
