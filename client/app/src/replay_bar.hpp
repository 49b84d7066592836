#pragma once

#include <instep/window/window.hpp>

#include "playback.hpp"

namespace instep {

/// The controls under a replay. Space pauses; left and right step a tick, or with Shift jump ten seconds; up and down
/// change the speed; Home and End go to either end; and the mouse works the button and the seek bar.
class ReplayBar {
public:
    /// Draws one frame and applies its input. Returns whether that moved the replay or changed how it plays.
    bool frame(Window& window, Playback& playback);

    /// The replay should stand still while the seek bar is held.
    [[nodiscard]] bool is_dragging() const { return is_dragging_; }

private:
    bool is_dragging_ = false;
};

}  // namespace instep
