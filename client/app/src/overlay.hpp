#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include <instep/common/detail/time.hpp>
#include <instep/window/window.hpp>

namespace instep {

/// Frame and match figures with a graph of their recent past. F3 shows and hides it.
class Overlay {
public:
    struct Figures {
        Tick tick = 0;
        Tick confirmed_tick = 0;
        /// Of the confirmed tick. A predicted one has none.
        std::uint64_t hash = 0;
        /// A replay has none.
        std::optional<Duration> round_trip;
    };

    /// Call on every frame, after drawing the game.
    void frame(Window& window, const Figures& figures);

private:
    /// In milliseconds.
    struct Sample {
        float frame;
        float busy;
        float round_trip;
    };

    void draw_graph(Canvas& canvas, const Rect& rect) const;

    std::deque<Sample> samples_;
    bool is_shown_ = false;
};

}  // namespace instep
