#pragma once

#include "stage.hpp"

// What is drawn over the world in each scene. `own` is null for a spectator and in a replay.

namespace instep::arena {

void draw_hud(const Stage& stage, const Arena& game, const Start& start, const Ship* own);
void draw_hud(const Stage& stage, const Arena& game, const Wave& wave, const Ship* own);
void draw_hud(const Stage& stage, const Arena& game, const Scoreboard& scoreboard, const Ship* own);
void draw_hud(const Stage& stage, const Arena& game, const Gallery& gallery, const Ship* own);

}  // namespace instep::arena
