#pragma once

#include <cmath>
#include <numbers>
#include <string>

#include <instep/arena/arena.hpp>
#include <instep/window/canvas.hpp>

#include "art.hpp"

namespace instep::arena {

inline constexpr Point screen = screen_size;
inline constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// What every part of the picture draws with, for one frame.
struct Stage {
    Canvas& canvas;
    const Art& art;
    /// The point of the world that is at the screen's top left.
    Point camera;
    /// Seconds, for animation that the simulation knows nothing of.
    double time = 0;

    /// A sine from -1 to 1. `offset` is in turns.
    [[nodiscard]] float sway(double per_second, double offset = 0) const {
        return static_cast<float>(std::sin((time * per_second + offset) * 2 * std::numbers::pi));
    }

    void glow(Point at, float width, Color color) const {
        canvas.sprite(art.glow, at, {.width = width, .tint = color, .glow = true});
    }

    /// Dark glass with a fine edge.
    void panel(const Rect& rect, float opacity = 0.7F) const;

    /// A gauge that is `share` full.
    void bar(const Rect& rect, float share, Color color) const;

    /// A small ship that points up, for lists.
    void badge(Point at, Seat seat, float width) const;
};

/// A player who gave no name is called by their seat.
[[nodiscard]] std::string display_name(const std::string& name, Seat seat);

/// Whole seconds left on a timer, rounded up.
[[nodiscard]] std::string countdown(Fixed seconds);

}  // namespace instep::arena
