#include "examine.hpp"

#include <chrono>
#include <ranges>
#include <thread>

#include "causes.hpp"
#include "earlier_run.hpp"
#include "other_build.hpp"
#include "process_trials.hpp"
#include "protocol/text.hpp"
#include "replay/replay_reader.hpp"
#include "report_judgement.hpp"

namespace instep {
namespace detail {
namespace {

class Examination {
public:
    Examination(const GameUnderTest& game, const CheckOptions& options, const TrialFilter& filter, Finding& finding)
        : game_{game},
          inputs_{finding.inputs},
          options_{options},
          filter_{filter},
          finding_{finding},
          verdict_{finding.verdict} {}

    void run(const Progress& progress) {
        std::optional<EarlierRun> earlier;
        if (filter_.has("later")) {
            // The trials are slower than this run, so if they start a second after it, each tick comes that much later.
            const auto trials_start = std::chrono::steady_clock::now() + clock_gap;
            earlier.emplace(*game_.rules, inputs_, progress.part(0, 0.05));
            if (options_.wait_for_clock) std::this_thread::sleep_until(trials_start);
        }
        play_side_by_side(earlier, progress.part(0.05, 0.85));
        if (!verdict_.divergence) play_in_other_processes();
        if (filter_.has("build"))
            finding_.builds = compare_with_builds(options_.against, *game_.rules, inputs_, state_hashes_, verdict_);
        // An overflow is the same on every machine, so anything else that was found matters more.
        if (!verdict_.divergence) verdict_.divergence = overflow_;
        if (verdict_.divergence) verdict_.tick = verdict_.divergence->tick;
    }

private:
    void play_in_other_processes() {
        const auto overflow = run_process_trials(game_, inputs_, outcome_hashes_, options_, filter_, verdict_);
        Bytes before;
        const auto bad_tick = [&](std::size_t turns) {
            inputs_.play(*game_.rules, turns - 1)->save(before);
            return BadTick{game_, inputs_, turns, before};
        };
        if (auto& divergence = verdict_.divergence; divergence && filter_.only.empty()) {
            refine_cause(bad_tick(static_cast<std::size_t>(divergence->tick - verdict_.first_tick)), *divergence);
        }
        // A static's initialiser runs only in a process's first match.
        if (overflow.turns > 0 && looks_for_overflow()) {
            const auto turns = static_cast<std::size_t>(overflow.turns);
            overflow_ =
                describe_overflow(bad_tick(turns), verdict_.first_tick + static_cast<Tick>(turns), overflow.text);
        }
    }

    [[nodiscard]] bool looks_for_overflow() const {
        return !overflow_ && !game_.allows_overflow && filter_.has("overflow");
    }

    void play_side_by_side(const std::optional<EarlierRun>& earlier, const Progress& progress) {
        const bool plays_everything = filter_.only.empty();
        Trials trials{game_, inputs_, filter_};
        for (std::size_t played = 0; played <= inputs_.turns.size(); ++played) {
            std::optional<Divergence>& divergence = verdict_.divergence;
            divergence = played == 0 ? trials.start() : trials.step(inputs_.turns[played - 1]);
            if (!divergence && earlier) divergence = earlier->compare(played, trials.tick(), trials.outcome().state);
            if (played == 0) verdict_.first_tick = trials.tick();
            verdict_.tick = trials.tick();
            verdict_.hash = trials.outcome().state_hash;

            const BadTick tick{game_, inputs_, played, trials.state_before()};
            if (divergence) return plays_everything ? refine_cause(tick, *divergence) : void();
            note_overflow(tick, trials);
            if (played > 0) {
                state_hashes_.push_back(verdict_.hash);
                outcome_hashes_.push_back(trials.outcome().hash());
            }
            if (!plays_everything && (overflow_ || trials.outcome().result))
                return finding_.inputs.turns.resize(played);
            progress(played, inputs_.turns.size() + 1);
        }
        if (plays_everything) verdict_.divergence = trials.finish();
    }

    void note_overflow(const BadTick& tick, const Trials& trials) {
        if (!looks_for_overflow()) return;
        if (game_.overflow_at_start) {
            overflow_ =
                describe_overflow(tick, trials.tick(), *game_.overflow_at_start + ", in a global or in the content");
        } else if (trials.overflow()) {
            overflow_ = describe_overflow(tick, trials.tick(), *trials.overflow());
        }
    }

    const GameUnderTest& game_;
    const MatchInputs& inputs_;
    const CheckOptions& options_;
    const TrialFilter& filter_;
    Finding& finding_;
    Verdict& verdict_;
    std::vector<std::uint64_t> state_hashes_;
    std::vector<std::uint64_t> outcome_hashes_;
    std::optional<Divergence> overflow_;
};

Finding guarded_finding(const std::string& subject, const auto& fill_in) {
    Finding finding{.verdict = {.subject = subject}};
    finding.verdict.error = guarded_verdict(subject, [&](Verdict&) {
                                try {
                                    fill_in(finding);
                                } catch (const GameThrew& thrown) {
                                    finding.thrown = thrown;
                                    throw;
                                }
                            }).error;
    return finding;
}

/// A member that is set early in a match and never saved is equally absent from every run that starts from a snapshot.
void examine_from_tick_zero(const GameUnderTest& game, const CheckOptions& options, const Progress& progress,
                            Finding& finding) {
    Finding fresh{.verdict = {.subject = finding.verdict.subject},
                  .inputs = from_tick_zero(*game.rules, finding.inputs)};
    Examination{game, {.wait_for_clock = false, .own_tool = options.own_tool}, {}, fresh}.run(progress);
    fresh.verdict.notes = {"found by playing its inputs in a new match, from tick 0"};
    if (!fresh.verdict) finding = std::move(fresh);
}

void note_changed_inputs(const Rules& rules, const ReplayReader& replay, Finding& finding) {
    const GameInfo& old = replay.header().game;
    for (const std::string& change : schema_changes(old.input, rules.info().input)) {
        finding.verdict.notes.push_back("the input's type has changed: " + change);
    }
    if (old.identity == rules.info().identity) return;
    for (const std::string& doubt : finding.inputs.doubts | std::views::take(fields_shown)) {
        finding.verdict.notes.push_back("a value may have lost its meaning: " + doubt);
    }
}

}  // namespace

std::string Finding::kind() const {
    if (!is_failure()) return "";
    const std::string text =
        thrown ? "thrown " + thrown->reason() : verdict.divergence->check + ' ' + verdict.divergence->field();
    // Within a field's path, only an index or a key is left out.
    int depth = 0;
    std::string kept;
    for (const char letter : text) {
        depth += int{letter == '['} - int{letter == ']'};
        if (thrown ? letter < '0' || letter > '9' : depth == 0) kept += letter;
    }
    return kept;
}

Finding examine(const GameUnderTest& game, MatchInputs inputs, const CheckOptions& options, const TrialFilter& filter) {
    return guarded_finding("the match", [&](Finding& finding) {
        finding.inputs = std::move(inputs);
        Examination{game, options, filter, finding}.run(Progress{options.on_progress});
    });
}

Finding examine(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options) {
    const std::string subject = game.rules->info().identity.name + " with bots, seed " + std::to_string(match.seed);
    return guarded_finding(subject, [&](Finding& finding) {
        const Progress progress{options.on_progress};
        play_bots(*game.rules, match, progress.part(0, 0.05), finding.inputs);
        Examination{game, options, {}, finding}.run(progress.part(0.05, 1));
    });
}

Finding examine(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options) {
    return guarded_finding(path_to_utf8(replay), [&](Finding& finding) {
        const Progress progress{options.on_progress};
        ReplayReader reader{replay};
        finding.inputs = read_inputs(*game.rules, reader);
        note_changed_inputs(*game.rules, reader, finding);
        const bool starts_late = !finding.inputs.snapshot.empty();
        Examination{game, options, {}, finding}.run(progress.part(0, starts_late ? 0.5 : 1));
        if (finding.verdict && starts_late) examine_from_tick_zero(game, options, progress.part(0.5, 1), finding);
        if (!finding.verdict) return;
        finding.verdict.truncated = reader.is_cut_short();
        judge_silence(*game.rules, reader, finding.builds, finding.verdict);
    });
}

}  // namespace detail

Verdict check(const GameUnderTest& game, const BotMatch& match, const CheckOptions& options) {
    return detail::examine(game, match, options).verdict;
}

Verdict check(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options) {
    return detail::examine(game, replay, options).verdict;
}

}  // namespace instep
