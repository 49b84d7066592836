#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include <instep/client/session.hpp>

#include "effect_tracker.hpp"
#include "protocol/input_queue.hpp"
#include "protocol/ring.hpp"

namespace instep {

/// The states that are drawn: the confirmed one, stepped on with the player's inputs and a guess for everyone else's.
/// It simulates only when a view is taken, and goes back to the confirmed state only when a guess was wrong.
class Predictor {
public:
    explicit Predictor(const Rules& rules);

    /// `confirmed` has just stepped with `turn`, which took `consumed` of the player's inputs.
    void on_confirmed(const AnySimulation& confirmed, ByteView turn, std::size_t consumed);
    /// The player has a new input for this tick.
    void on_input(Tick tick) { is_stale_ = is_stale_ || tick <= current_->tick(); }
    /// The confirmed state or the player's inputs were replaced.
    void invalidate() {
        is_stale_ = true;
        confirmed_changed();
    }

    /// The player's inputs that no confirmed turn has taken, and the clock ticks that the server has skipped.
    struct OwnInputs {
        InputQueue& queue;
        std::optional<Seat> seat;
        Tick skipped = 0;
    };

    /// Brings the states to `target`, which is at least the confirmed tick. It stops short of a tick on which the game
    /// gives a result or throws: that may be only the guess's doing.
    void advance(const AnySimulation& confirmed, Tick target, const OwnInputs& inputs);
    /// Fills in the states, their tick and the effects.
    void show(AnyView& view);
    void add_to(SessionStats& stats) const;

private:
    struct Guess {
        Bytes turn;
        std::size_t consumed = 0;
    };

    void confirmed_changed();
    void predict(const AnySimulation& confirmed, Tick target, const OwnInputs& inputs);
    /// False if the game gives a result or throws.
    [[nodiscard]] bool predict_tick(const OwnInputs& inputs, Tick target);
    void step(ByteView turn, Tick target);
    void roll_back(const AnySimulation& confirmed, Tick target);

    std::unique_ptr<AnySimulation> previous_;
    std::unique_ptr<AnySimulation> current_;
    /// A copy for views, since the session's own may change while one is being read. Unused while `current_` is one.
    std::unique_ptr<AnySimulation> confirmed_;
    bool is_copy_stale_ = true;
    bool shows_confirmed_ = true;
    /// The last tick that can be predicted from this confirmed state, if that is known.
    std::optional<Tick> last_predictable_;
    /// The turns that led from the confirmed state to `current_`, and how many inputs they took in all.
    Ring<Guess> guesses_;
    std::size_t guessed_inputs_ = 0;
    /// Or else those that lead from `current_` to the confirmed state, for a game that is stepped rather than copied.
    Ring<Bytes> sealed_;
    Tick last_shown_ = 0;
    /// `current_` does not follow from the confirmed state, because that has passed it or because of a wrong guess.
    bool is_stale_ = true;
    bool guessed_wrong_ = false;
    bool corrected_ = false;
    bool has_state_ = false;

    EffectTracker effects_;
    SessionStats stats_;
};

}  // namespace instep
