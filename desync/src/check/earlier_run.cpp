#include "earlier_run.hpp"
#include "state/document.hpp"

#include <thread>

#include "guarded_verdict.hpp"

namespace instep::detail {
namespace {

constexpr std::size_t max_kept_bytes = std::size_t{64} << 20U;

}  // namespace

EarlierRun::EarlierRun(const Rules& rules, const MatchInputs& inputs, const Progress& progress)
    : rules_{rules}, inputs_{inputs} {
    const auto simulation = inputs.start(rules);
    Bytes state;
    for (std::size_t played = 0, kept_bytes = 0; played <= inputs.turns.size(); ++played) {
        if (played > 0) step_or_explain(*simulation, inputs.turns[played - 1]);
        hashes_.push_back(simulation->save_and_hash(state));
        kept_bytes += state.size();
        if (kept_bytes <= max_kept_bytes) states_.push_back(state);
        progress(played, inputs.turns.size() + 1);
    }
}

std::optional<Divergence> EarlierRun::compare(std::size_t turns, Tick tick, const Bytes& later) const {
    const std::uint64_t later_hash = hash_snapshot(rules_.info().state, later);
    if (later_hash == hashes_[turns]) return std::nullopt;

    // A run at yet another time tells a clock from a static, and has a state to show if the first one's is gone.
    std::this_thread::sleep_for(clock_gap);
    Bytes latest;
    const std::uint64_t latest_hash = inputs_.play(rules_, turns)->save_and_hash(latest);
    return Divergence{
        .check = "later",
        .tick = tick,
        .summary = "a run at another time differs",
        .left_name = "plain",
        .right_name = "other",
        .diff = diff_states(rules_.info().state, later, turns < states_.size() ? states_[turns] : latest),
        .likely_cause = latest_hash == later_hash
                            ? "a static or global variable keeps something from the first match in the process"
                            : "step reads a clock"};
}

}  // namespace instep::detail
