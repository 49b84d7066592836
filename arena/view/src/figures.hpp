#pragma once

#include <cstdint>

#include "stage.hpp"

namespace instep::arena {

/// Where and how one object appears in this frame.
struct Figure {
    Point at;              ///< On the screen.
    std::uint64_t id = 0;  ///< Sets its animation apart from its neighbours'.
    bool is_own = false;   ///< It is the ship of the player at this window.
};

void draw(const Stage& stage, const Pad& pad, const Figure& figure);
void draw(const Stage& stage, const Item& item, const Figure& figure);
void draw(const Stage& stage, const Dancer& dancer, const Figure& figure);
void draw(const Stage& stage, const Monster& monster, const Figure& figure);
void draw(const Stage& stage, const Orb& orb, const Figure& figure);
void draw(const Stage& stage, const Ship& ship, const Figure& figure);
void draw(const Stage& stage, const Missile& missile, const Figure& figure);

}  // namespace instep::arena
