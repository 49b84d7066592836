#include "recording.hpp"

#include "guarded_verdict.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

/// The recorder's state at the tick that differs is not in the file, so the fields come from its next keyframe.
Divergence explain_mismatch(const Rules& rules, AnySimulation& simulation, ReplayReader& replay) {
    Divergence divergence{.check = "recording",
                          .tick = replay.tick(),
                          .summary = "this build differs from the recording",
                          .left_name = "recorded",
                          .right_name = "now"};
    try {
        while (!replay.has_keyframe() && replay.next()) step_or_explain(simulation, replay.turn());
        if (!replay.has_keyframe()) throw Error{"no keyframe follows to show the fields"};
        Bytes state;
        simulation.save(state);
        divergence.diff = diff_states(rules.info().state, replay.keyframe(), state);
        divergence.summary += "; at the next keyframe, tick " + std::to_string(replay.tick()) +
                              (divergence.diff.total == 0 ? ", they agree again" : ":");
    } catch (const Error& obstacle) {
        divergence.summary += std::string{"; "} + obstacle.what();
    }
    return divergence;
}

/// Throws if the game fails again, or if the file cannot show whether it would.
void replay_failure(AnySimulation& simulation, const GameFailure& failure, Verdict& verdict) {
    const std::string when = "on tick " + std::to_string(verdict.tick + 1) + " (" + escape_bytes(failure.reason) + ')';
    if (!failure.turn) throw Error{"the match failed " + when + ", in a way that playing its turns cannot show again"};
    step_or_explain(simulation, *failure.turn);
    Bytes state;
    simulation.save(state);
    if (state.size() > max_snapshot_bytes) throw Error{"the game failed " + when + ", and does again"};
    verdict.notes.push_back("the game's failure " + when + " does not recur");
}

}  // namespace

void follow_recording(const Rules& rules, ReplayReader& replay, const Progress& progress, Verdict& verdict) {
    require_same_game(rules, replay);
    verdict.first_tick = replay.first_tick();
    replay.seek(verdict.first_tick);
    const auto simulation = rules.load(replay.keyframe());
    for (Bytes state;; step_or_explain(*simulation, replay.turn())) {
        verdict.tick = replay.tick();
        verdict.hash = simulation->hash(state);
        if (verdict.hash != replay.hash()) {
            verdict.divergence = explain_mismatch(rules, *simulation, replay);
            return;
        }
        progress(verdict.tick - verdict.first_tick, replay.last_tick() - verdict.first_tick + 1);
        if (!replay.next()) break;
    }
    verdict.truncated = replay.is_cut_short();
    if (replay.failure()) replay_failure(*simulation, *replay.failure(), verdict);
}

}  // namespace instep::detail
