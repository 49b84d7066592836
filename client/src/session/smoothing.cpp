#include <instep/client/smoothing.hpp>

#include <cmath>

namespace instep {

void Smoothing::next_frame(std::chrono::duration<float> delta, bool corrected) {
    std::erase_if(tracks_, [this](const auto& entry) { return entry.second.frame != frame_; });
    ++frame_;
    seconds_ = delta.count();
    decay_ = std::exp2(-delta / options_.half_life);
    corrected_ = corrected;
}

Point Smoothing::place(std::uint64_t id, Point position) {
    const auto [entry, is_new] = tracks_.try_emplace(id);
    Track& track = entry->second;
    if (!is_new) {
        const Point moved = position - track.position;
        const Point surprise = corrected_ ? moved - track.velocity * seconds_ : Point{};
        track.gap = (track.gap - surprise) * decay_;
        if (track.gap.length() > options_.max_gap || moved.length() > options_.max_gap) {
            track = {};
        } else if (seconds_ > 0) {
            // While corrections come on every frame, the drawn movement is the only measure of speed there is.
            track.velocity = (moved - surprise * decay_) / seconds_;
        }
    }
    track.position = position;
    track.frame = frame_;
    return position + track.gap;
}

}  // namespace instep
