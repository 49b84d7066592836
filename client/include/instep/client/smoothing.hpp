#pragma once

#include <chrono>
#include <cstdint>
#include <unordered_map>

#include <instep/client/point.hpp>

namespace instep {

/// Hides the jumps that rollback causes, in drawing only. A corrected object keeps moving from where it was drawn and
/// closes the gap within a few frames. Uncorrected movement passes through with no delay.
class Smoothing {
public:
    struct Options {
        /// The time in which a gap halves.
        std::chrono::duration<float> half_life = std::chrono::milliseconds{45};
        /// A larger gap, in the positions' own unit, is a teleport and is shown as one.
        float max_gap = 160;
    };

    Smoothing() = default;
    explicit Smoothing(const Options& options) : options_{options} {}

    /// Call once a frame, with the time since the frame before and `view.corrected`. Forgets objects that the last
    /// frame did not place.
    void next_frame(std::chrono::duration<float> delta, bool corrected);

    /// Where to draw the object that the view puts at `position`. Call once a frame for each `id`.
    [[nodiscard]] Point place(std::uint64_t id, Point position);

private:
    struct Track {
        Point position;
        Point velocity;  ///< Per second.
        Point gap;
        std::uint64_t frame = 0;
    };

    Options options_;
    std::unordered_map<std::uint64_t, Track> tracks_;
    std::uint64_t frame_ = 0;
    float seconds_ = 0;
    float decay_ = 1;
    bool corrected_ = false;
};

}  // namespace instep
