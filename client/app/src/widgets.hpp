#pragma once

#include <string>
#include <string_view>

#include <instep/sim/detail/limits.hpp>
#include <instep/window/window.hpp>

// The few controls that the client's own screens need. Each draws itself and reads this frame's input in one call.

namespace instep {

namespace theme {
inline constexpr Color ink = rgb(0x0B0A1F);
inline constexpr Color text = rgb(0xEEF1FF);
inline constexpr Color dim = rgb(0x97A0CC);
inline constexpr Color accent = rgb(0x5CD6FF);
inline constexpr Color warning = rgb(0xFFAB2E);
inline constexpr Color failure = rgb(0xFF7A8A);
}  // namespace theme

void draw_card(Canvas& canvas, const Rect& rect);
/// With a strip along its top, whose colour tells good news from bad.
void draw_card(Canvas& canvas, const Rect& rect, Color mood);

/// A card's place: centred, and low enough to leave room above for a game's title.
[[nodiscard]] Rect place_card(const Canvas& canvas, Point size);

/// Centred lines, broken at spaces. Returns their height, and draws nothing unless `draw` is set.
float paragraph(Canvas& canvas, Point top_center, std::string_view text, TextStyle style, bool draw = true);

[[nodiscard]] bool was_clicked(const FrameKeys& keys, const Rect& rect);
[[nodiscard]] bool was_confirmed(const FrameKeys& keys);

/// True if it was clicked. The default button, which Enter stands for, is filled.
[[nodiscard]] bool button(Window& window, const Rect& rect, std::string_view label, bool is_default);

struct TextField {
    std::string_view label;
    std::string* text;
    std::string_view placeholder{};
    std::size_t max_bytes = max_name_bytes;
    bool is_secret = false;
};

/// Its label goes above `rect`. With focus it takes the frame's typing.
void text_field(Window& window, const Rect& rect, const TextField& field, bool has_focus);

}  // namespace instep
