#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include <instep/client/session.hpp>
#include <instep/common/input_queue.hpp>
#include <instep/common/ring.hpp>

#include "effect_ledger.hpp"

namespace instep {

/// The two states that are drawn: the confirmed one, plus the player's own inputs and a guess for everyone else's.
/// It simulates only when a view is taken, and goes back to the confirmed state only when a guess was wrong.
class Predictor {
public:
    explicit Predictor(const Rules& rules);

    /// `confirmed` has just stepped with `turn`, which took `consumed` of the player's inputs.
    void on_confirmed(const AnySimulation& confirmed, ByteView turn, std::size_t consumed);
    /// The player has a new input for this tick.
    void on_input(Tick tick) { is_stale_ = is_stale_ || tick <= current_->tick(); }
    /// The confirmed state or the player's inputs were replaced.
    void invalidate() { is_stale_ = true; }

    /// Brings the states to `target`, which is at least the confirmed tick.
    void advance(const AnySimulation& confirmed, Tick target, InputQueue& inputs, std::optional<Seat> seat);
    /// Fills in the states, their tick and the effects.
    void show(AnyView& view);
    void add_to(SessionStats& stats) const;

private:
    struct Guess {
        Bytes turn;
        std::size_t consumed = 0;
    };

    void roll_back(const AnySimulation& confirmed, Tick target);

    std::unique_ptr<AnySimulation> previous_;
    std::unique_ptr<AnySimulation> current_;
    /// The turns that led from the confirmed state to `current_`, and how many inputs they took in all.
    Ring<Guess> guesses_;
    std::size_t guessed_inputs_ = 0;
    /// `current_` does not follow from the confirmed state, because that has passed it or because of a wrong guess.
    bool is_stale_ = true;
    bool guessed_wrong_ = false;
    bool corrected_ = false;
    bool has_state_ = false;

    EffectLedger effects_;
    SessionStats stats_;
};

}  // namespace instep
