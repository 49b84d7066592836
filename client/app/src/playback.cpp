#include "playback.hpp"

#include <algorithm>

#include "state/value_text.hpp"

namespace instep {
namespace {

/// A replay that is too heavy for its speed plays more slowly, and the window still answers.
constexpr int max_ticks_a_frame = 64;

}  // namespace

Playback::Playback(const Rules& rules, const std::filesystem::path& path)
    : player_{rules, path},
      previous_{player_.simulation().clone()},
      clock_{player_.header().tick_rate, max_ticks_a_frame} {}

void Playback::advance(Duration frame) {
    effects_.clear();
    if (is_paused_) return;
    for (int due = clock_.advance(frame * speeds.at(speed_) / real_time); due > 0; --due) {
        if (due == 1) previous_->assign(player_.simulation());
        if (player_.tick() == player_.last_tick() || !try_to([this] { player_.step(); })) {
            is_paused_ = true;
            return;
        }
        const AnySimulation& simulation = player_.simulation();
        for (std::size_t index = 0; index < simulation.effect_count(); ++index) {
            simulation.save_effect(index, effects_.emplace_back());
        }
    }
}

bool Playback::try_to(const std::function<void()>& move) {
    try {
        move();
        return true;
    } catch (const ReplayMismatch& mismatch) {
        mismatch_ = mismatch;
        is_paused_ = true;
        return false;
    }
}

std::string Playback::warning() {
    if (player_.hash() != player_.recorded_hash()) {
        return "Out of sync: at tick " + std::to_string(player_.tick()) + ", this build differs from the recording.";
    }
    if (player_.tick() < player_.last_tick() || !player_.failure()) return {};
    return "The game failed on the next tick: " + escape_bytes(player_.failure()->reason);
}

void Playback::seek(Tick tick) {
    try_to([&] { player_.seek(tick); });
    previous_->assign(player_.simulation());
}

void Playback::step(Tick ticks) {
    is_paused_ = true;
    seek(player_.tick() + ticks);
}

void Playback::toggle_pause() {
    is_paused_ = !is_paused_;
    if (!is_paused_) seek(player_.tick() == player_.last_tick() ? player_.first_tick() : player_.tick());
}

void Playback::change_speed(int steps) {
    const int fastest = static_cast<int>(speeds.size()) - 1;
    speed_ = static_cast<std::size_t>(std::clamp(static_cast<int>(speed_) + steps, 0, fastest));
}

}  // namespace instep
