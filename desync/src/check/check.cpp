#include <instep/desync/detail/check.hpp>

#include <chrono>
#include <thread>

#include "guarded_verdict.hpp"
#include "inputs.hpp"
#include "other_build.hpp"
#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "trials.hpp"

namespace instep {
namespace {

/// Long enough for `time()` to give another value.
constexpr std::chrono::milliseconds clock_gap{1020};
constexpr std::size_t max_kept_bytes = std::size_t{64} << 20U;

/// The match as it went some time before the trials, which all read any clock at nearly the same moment.
class EarlierRun {
public:
    EarlierRun(const Rules& rules, const MatchInputs& inputs) : rules_{rules}, inputs_{inputs} {
        std::size_t kept_bytes = 0;
        play(inputs.turns.size(), [&](const Bytes& state) {
            hashes_.push_back(hash_bytes(state));
            kept_bytes += state.size();
            if (kept_bytes <= max_kept_bytes) states_.push_back(state);
        });
    }

    [[nodiscard]] const std::vector<std::uint64_t>& hashes() const { return hashes_; }

    /// Given a later run's state after this many turns.
    [[nodiscard]] std::optional<Divergence> compare(std::size_t turns, Tick tick, const Bytes& later) const {
        if (hash_bytes(later) == hashes_[turns]) return std::nullopt;
        Bytes other;
        if (turns < states_.size()) {
            other = states_[turns];
        } else {  // That state is gone, but a run at yet another time will differ in the same fields.
            std::this_thread::sleep_for(clock_gap);
            play(turns, [&](const Bytes& state) { other = state; });
        }
        return Divergence{.check = "later",
                          .tick = tick,
                          .summary = "a run at another time differs",
                          .left_name = "plain",
                          .right_name = "other",
                          .diff = diff_states(rules_.info().state, later, other),
                          .likely_cause = "step reads a clock, or a static or global that an earlier match changed"};
    }

private:
    void play(std::size_t turns, const std::function<void(const Bytes&)>& see) const {
        const auto simulation = inputs_.start(rules_);
        Bytes state;
        for (std::size_t played = 0; played <= turns; ++played) {
            if (played > 0) detail::step_or_explain(*simulation, inputs_.turns[played - 1]);
            simulation->save(state);
            see(state);
        }
    }

    const Rules& rules_;
    const MatchInputs& inputs_;
    std::vector<std::uint64_t> hashes_;
    /// The first few.
    std::vector<Bytes> states_;
};

void examine(const GameUnderTest& game, const MatchInputs& inputs, const CheckOptions& options, Verdict& verdict) {
    // The trials are slower than the earlier run, so if they start a second after it, each tick comes that much later.
    const auto trials_start = std::chrono::steady_clock::now() + clock_gap;
    const EarlierRun earlier{*game.rules, inputs};
    if (options.wait_for_clock) std::this_thread::sleep_until(trials_start);

    detail::Trials trials{game, inputs};
    for (std::size_t played = 0; played <= inputs.turns.size() && !verdict.divergence; ++played) {
        verdict.divergence = played == 0 ? trials.start() : trials.step(inputs.turns[played - 1]);
        if (!verdict.divergence) verdict.divergence = earlier.compare(played, trials.tick(), trials.state());
        if (played == 0) verdict.first_tick = trials.tick();
        verdict.tick = trials.tick();
        verdict.hash = earlier.hashes()[played];
        if (options.on_progress) {
            options.on_progress(static_cast<double>(played) / static_cast<double>(inputs.turns.size() + 1));
        }
    }
    detail::compare_with_builds(options.against, *game.rules, inputs, earlier.hashes(), verdict);
}

/// A member that is set early in a match and never saved is equally absent from every run that starts from a snapshot.
void examine_from_tick_zero(const GameUnderTest& game, const MatchInputs& inputs, Verdict& verdict) {
    Verdict fresh{.subject = verdict.subject, .notes = {"found by playing its inputs in a new match, from tick 0"}};
    examine(game, from_tick_zero(*game.rules, inputs), {.wait_for_clock = false}, fresh);
    if (!fresh) verdict = fresh;
}

}  // namespace

Verdict check(const GameUnderTest& game, const MatchInputs& inputs, const CheckOptions& options) {
    return detail::guarded_verdict("the match", [&](Verdict& verdict) { examine(game, inputs, options, verdict); });
}

Verdict check(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options) {
    const std::string subject = game.rules->info().identity.name + " with bots, seed " + std::to_string(match.seed);
    return detail::guarded_verdict(
        subject, [&](Verdict& verdict) { examine(game, play_bots(*game.rules, match), options, verdict); });
}

Verdict check(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options) {
    return detail::guarded_verdict(path_to_utf8(replay), [&](Verdict& verdict) {
        ReplayReader reader{replay};
        const MatchInputs inputs = read_inputs(*game.rules, reader);
        examine(game, inputs, options, verdict);
        if (verdict && !inputs.snapshot.empty()) examine_from_tick_zero(game, inputs, verdict);
        verdict.truncated = !verdict.divergence && reader.is_cut_short();
    });
}

}  // namespace instep
