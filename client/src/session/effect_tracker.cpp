#include "effect_tracker.hpp"

#include <utility>

namespace instep {
namespace {

/// While nobody takes a view, as when a window is dragged, later effects are dropped.
constexpr std::size_t max_untaken_effects = std::size_t{1} << 16U;

}  // namespace

void EffectTracker::record(const AnySimulation& simulation, bool is_confirmed) {
    const Tick tick = simulation.tick();
    if (tick <= confirmed_up_to_) return;
    if (is_confirmed) confirmed_up_to_ = tick;
    const std::size_t count = simulation.effect_count();
    if (count == 0 && predicted_.empty()) return;

    Predicted earlier;
    if (auto node = predicted_.extract(tick)) earlier = std::move(node.mapped());
    Bytes value;
    for (std::size_t index = 0; index < count; ++index) {
        simulation.save_effect(index, value);
        const std::uint64_t key = hash_bytes(value);
        if (auto same = earlier.extract(key)) {
            if (is_confirmed)
                gathering_.confirmed.push_back(same.mapped());
            else
                predicted_[tick].insert(std::move(same));
        } else if (gathering_.effects.size() < max_untaken_effects) {
            gathering_.effects.push_back({++last_id_, tick, is_confirmed, value});
            if (!is_confirmed) predicted_[tick].emplace(key, last_id_);
        }
    }
    cancel(earlier);
}

void EffectTracker::keep_only(Tick first, Tick last) {
    std::erase_if(predicted_, [&](const auto& entry) {
        if (entry.first >= first && entry.first <= last) return false;
        cancel(entry.second);
        return true;
    });
}

void EffectTracker::cancel(const Predicted& effects) {
    for (const auto& [key, id] : effects) gathering_.cancelled.push_back(id);
}

const EffectTracker::News& EffectTracker::take_news() {
    std::swap(gathering_, taken_);
    gathering_.effects.clear();
    gathering_.confirmed.clear();
    gathering_.cancelled.clear();
    return taken_;
}

}  // namespace instep
