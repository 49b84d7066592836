#pragma once

#include <memory>

#include <instep/app/client_main.hpp>

#include "command_line.hpp"
#include "overlay.hpp"
#include "reporter.hpp"

namespace instep {

/// What the client's screens share once its window is open.
struct ScreenContext {
    std::shared_ptr<const Rules> rules;
    Reporter& reporter;
    std::unique_ptr<Presenter> presenter;
    Window window;
    Overlay overlay{};
};

/// Plays, with the start dialog where `command` leaves something to ask, until the player quits or a match that was
/// started by a script ends. Returns how the last match ended.
[[nodiscard]] ClientReport play_in_window(ScreenContext& context, ClientCommand command);

class Playback;

/// Until the window is closed.
void watch_replay(ScreenContext& context, Playback& playback);

}  // namespace instep
