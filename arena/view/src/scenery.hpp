#pragma once

#include "stage.hpp"

namespace instep::arena {

/// The nebula and its stars, which drift more slowly than the camera.
void draw_sky(const Stage& stage);

void draw_logo(const Stage& stage);

/// The grid and the wall of a world of this size.
void draw_floor(const Stage& stage, Point world_size);

}  // namespace instep::arena
