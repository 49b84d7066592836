#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <instep/client/view.hpp>

namespace instep {

/// Hands each effect out once, however often its tick is simulated. Two effects are the same if they have the same tick
/// and the same bytes.
class EffectTracker {
public:
    struct News {
        std::vector<Effect<Bytes>> effects;
        std::vector<EffectId> confirmed;
        std::vector<EffectId> cancelled;
    };

    /// Takes the effects of the step that `simulation` has just made, in place of any earlier prediction of that tick.
    void record(const AnySimulation& simulation, bool is_confirmed);
    /// Cancels the predictions outside these ticks, which will not be simulated again.
    void keep_only(Tick first, Tick last);

    /// What has happened since the last call. Valid until the next.
    [[nodiscard]] const News& take_news();

private:
    /// By the hash of the effect's bytes.
    using Predicted = std::multimap<std::uint64_t, EffectId>;

    void cancel(const Predicted& effects);

    std::map<Tick, Predicted> predicted_;
    /// A repair may go back a few ticks, whose effects were handed out already.
    Tick confirmed_up_to_ = 0;
    EffectId last_id_ = 0;
    News gathering_;
    News taken_;
};

}  // namespace instep
