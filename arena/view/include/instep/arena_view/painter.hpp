#pragma once

#include <memory>

#include <instep/arena/arena.hpp>
#include <instep/client/view.hpp>
#include <instep/window/window.hpp>

namespace instep::arena {

/// Arena's picture, on a canvas of `screen_size`. It keeps only what the simulation must not know of: the camera,
/// particles, and the smoothing of corrections.
class Painter {
public:
    Painter();
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    ~Painter();

    void draw(Canvas& canvas, const View<Arena>& view, const FrameTiming& timing);

    /// What lies behind the start dialog, and behind notices until there is a match to show.
    void draw_title(Canvas& canvas, const FrameTiming& timing);

    /// The keys as they are, with the pointer moved from the screen into the world.
    [[nodiscard]] Arena::Input input(FrameKeys keys) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace instep::arena
