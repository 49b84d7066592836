#include "predictor.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

/// Of the ticks that one view passes, only the last few are shown, so that catching up makes no burst of sound.
constexpr std::size_t max_shown_ticks = 8;

}  // namespace

Predictor::Predictor(const Rules& rules)
    : previous_{rules.start(0, rules.default_tick_rate(), rules.default_settings())},
      current_{previous_->clone()},
      confirmed_{previous_->clone()} {}

void Predictor::on_confirmed(const AnySimulation& confirmed, ByteView turn, std::size_t consumed) {
    effects_.record(confirmed, true);
    confirmed_changed();
    // A copy would restore the engine, and would show nothing.
    const bool is_worth_stepping = confirmed.has_engine() || confirmed.asks_if_shown();
    // A state that is out of sync goes back if its step throws.
    const bool is_next = confirmed.tick() == current_->tick() + static_cast<Tick>(sealed_.size()) + 1;
    if (!is_stale_ && guesses_.empty() && is_worth_stepping && is_next && sealed_.size() < max_shown_ticks) {
        sealed_.push().assign(turn.begin(), turn.end());
        return;
    }
    if (is_stale_ || guesses_.empty()) return invalidate();
    const Guess& guess = guesses_.front();
    if (guess.consumed != consumed || !std::ranges::equal(guess.turn, turn)) {
        guessed_wrong_ = true;
        return invalidate();
    }
    guessed_inputs_ -= consumed;
    guesses_.pop();
}

void Predictor::confirmed_changed() {
    is_copy_stale_ = true;
    last_predictable_.reset();
}

void Predictor::advance(const AnySimulation& confirmed, Tick target, const OwnInputs& inputs) {
    if (target > confirmed.tick() && !last_predictable_ && confirmed.result()) last_predictable_ = confirmed.tick();
    predict(confirmed, std::min(target, last_predictable_.value_or(target)), inputs);
    shows_confirmed_ = !is_stale_ && current_->tick() == confirmed.tick();
    if (!shows_confirmed_ && std::exchange(is_copy_stale_, false)) confirmed_->assign(confirmed);
}

void Predictor::predict(const AnySimulation& confirmed, Tick target, const OwnInputs& inputs) {
    // A correction waits for the next tick, so that fast frames do not re-simulate more often than slow ones.
    if (has_state_ && target == current_->tick() && (!is_stale_ || target > confirmed.tick())) return;
    if (is_stale_ || target < current_->tick()) roll_back(confirmed, target);

    for (; !sealed_.empty(); sealed_.pop()) {
        if (current_->tick() + 1 == target) previous_->assign(*current_);
        step(sealed_.front(), target);
    }
    while (current_->tick() < target) {
        const Tick tick = current_->tick();
        if (tick + 1 == target) previous_->assign(*current_);
        if (predict_tick(inputs, target)) continue;
        last_predictable_ = target = tick;
        current_->assign(confirmed);
        roll_back(confirmed, target);
    }
}

void Predictor::step(ByteView turn, Tick target) {
    const Tick tick = current_->tick() + 1;
    if (tick <= last_shown_ || target - tick >= Tick{max_shown_ticks}) return current_->step(turn);
    last_shown_ = tick;
    current_->step_shown(turn);
}

bool Predictor::predict_tick(const OwnInputs& inputs, Tick target) {
    Guess& guess = guesses_.push();
    guess.turn.clear();
    try {
        const bool is_seated = inputs.seat && current_->is_seated(*inputs.seat);
        guess.consumed =
            is_seated ? inputs.queue.fold(*current_, inputs.skipped, *inputs.seat, guess.turn, guessed_inputs_) : 0;
        step(guess.turn, target);
        if (current_->result()) return false;
    } catch (...) {
        return false;  // If the turn comes true, the server reports the failure.
    }
    guessed_inputs_ += guess.consumed;
    effects_.record(*current_, false);
    return true;
}

void Predictor::roll_back(const AnySimulation& confirmed, Tick target) {
    const Tick depth = current_->tick() - confirmed.tick();
    corrected_ = std::exchange(guessed_wrong_, false) || (has_state_ && depth > 0);
    if (corrected_) {
        ++stats_.rollbacks;
        stats_.resimulated_ticks += static_cast<std::uint64_t>(std::max<Tick>(depth, 0));
        stats_.deepest_rollback = std::max(stats_.deepest_rollback, depth);
    }

    // With nothing to predict, what was drawn last is the nearest thing to the state before.
    std::swap(previous_, current_);
    current_->assign(confirmed);
    if (!std::exchange(has_state_, true)) previous_->assign(confirmed);
    effects_.keep_only(confirmed.tick() + 1, target);
    guesses_.clear();
    sealed_.clear();
    guessed_inputs_ = 0;
    is_stale_ = false;
}

void Predictor::show(AnyView& view) {
    view.previous = previous_.get();
    view.current = current_.get();
    view.confirmed = shows_confirmed_ ? current_.get() : confirmed_.get();
    view.tick = current_->tick();
    view.has_state = has_state_;
    view.corrected = std::exchange(corrected_, false);
    const EffectTracker::News& news = effects_.take_news();
    view.effects = news.effects;
    view.confirmed_effects = news.confirmed;
    view.cancelled_effects = news.cancelled;
}

void Predictor::add_to(SessionStats& stats) const {
    stats.rollbacks = stats_.rollbacks;
    stats.resimulated_ticks = stats_.resimulated_ticks;
    stats.deepest_rollback = stats_.deepest_rollback;
}

}  // namespace instep
