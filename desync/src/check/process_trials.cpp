#include "process_trials.hpp"

#include <algorithm>
#include <array>

#include "compare.hpp"
#include "other_process.hpp"
#include "state/value_text.hpp"
#include "trace_player.hpp"

namespace instep::detail {
namespace {

struct ProcessTrial {
    const char* name;
    const char* subject;
    const char* likely_cause;
};

constexpr ProcessTrial fresh{"fresh", "a run in a fresh process",
                             "a static or global variable keeps something from an earlier match"};
constexpr ProcessTrial joined{
    "joined", "a run that joins late in a fresh process",
    "an earlier tick left something in a static or global variable, which a client that joins lacks"};
constexpr ProcessTrial after{
    "after", "a run after a different match",
    "a static or global variable keeps something from an earlier match: it is set once, or is a cache"};
constexpr ProcessTrial beside{
    "beside", "a run beside another match on a second thread",
    "step uses a static or global buffer, which threads share; make it an instep::Scratch member"};

constexpr std::uint32_t threaded_milliseconds = 250;

class ProcessTrials {
public:
    ProcessTrials(const GameUnderTest& game, const MatchInputs& inputs, const CheckOptions& options, Verdict& verdict)
        : game_{game}, inputs_{inputs}, verdict_{verdict}, tool_{own_tool(game, options)}, plain_{request_for(inputs)} {
        plain_.hashes_outcomes = true;
        plain_.milliseconds = options.wait_for_clock ? threaded_milliseconds : 0;
    }

    void run(const std::vector<std::uint64_t>& hashes, const TrialFilter& filter) {
        plain_.hashes = hashes;
        if (tool_) try_fresh(filter);
        if (!tool_) {
            verdict_.notes.push_back("not tried in a fresh process, so a static that is set once would be missed: " +
                                     obstacle_);
        }
        const std::size_t joining = turns_before_joining(plain_.turns.size());
        if (tool_ && filter.has(joined.name) && joining > 0 && !verdict_.divergence) {
            attempt(joined, joined_request(plain_, joining, plain_outcome(joining).state), joining);
        }
        for (const ProcessTrial& trial : {after, beside}) {
            if (!filter.has(trial.name) || verdict_.divergence) continue;
            TraceRequest request = plain_;
            request.trial = trial.name;
            attempt(trial, request, 0);
        }
    }

    [[nodiscard]] const TracedOverflow& overflow() const { return overflow_; }

private:
    /// The other trials are compared with the fresh process, since this one may hold anything by now.
    void try_fresh(const TrialFilter& filter) {
        try {
            if (filter.has(fresh.name)) {
                judge(fresh, plain_, 0);
            } else {
                plain_.hashes.clear();
                plain_.hashes = ask(plain_).hashes;
                plain_.turns.resize(plain_.hashes.size());
            }
        } catch (const NoAnswer& failure) {
            if (!tool_->empty()) throw;
            tool_.reset();
            obstacle_ = failure.what();
        }
    }

    /// The other match comes first, and the game may not survive its unusual settings.
    void attempt(const ProcessTrial& trial, TraceRequest request, std::size_t skipped) {
        for (const bool is_usual : {false, true}) {
            try {
                request.is_other_match_usual = is_usual;
                return judge(trial, request, skipped);
            } catch (const NoAnswer&) {
                if (is_usual)
                    throw Error{"the game crashes in a match of bots: run `check --seed " +
                                std::to_string(~request.seed) + '`'};
            }
        }
    }

    void judge(const ProcessTrial& trial, const TraceRequest& request, std::size_t skipped) {
        Divergence divergence{
            .check = trial.name, .summary = trial.subject, .left_name = "plain", .right_name = trial.name};
        std::size_t turns = skipped + 1;
        try {
            const TraceAnswer answer = ask(request);
            if (&trial == &fresh) overflow_ = answer.overflow;
            if (answer.agreed >= request.turns.size()) return;
            turns += static_cast<std::size_t>(answer.agreed);
            divergence.summary += answer.failure ? " fails: " + escape_bytes(*answer.failure) : " differs";
            const Outcome plain = &trial == &fresh ? outcome_here(turns) : plain_outcome(turns);
            if (!answer.failure) divergence.diff = diff_outcomes(game_, plain, answer.outcome);
        } catch (const NoAnswer& failure) {
            if (!failure.was_playing()) throw;
            divergence.summary += " crashes or hangs";
            divergence.is_tick_exact = false;
        }
        divergence.tick = verdict_.first_tick + static_cast<Tick>(turns);
        divergence.likely_cause =
            divergence.is_tick_exact && plain_outcome(turns) != plain_outcome(turns)
                ? "two fresh processes differ too, so step reads an address, a clock or a random seed"
                : trial.likely_cause;
        verdict_.divergence = divergence;
    }

    [[nodiscard]] TraceAnswer ask(const TraceRequest& request) const {
        TraceAnswer answer;
        if (tool_) {
            answer = ask_process(*tool_, request);
            require_same_game(*game_.rules, answer);
        } else {
            play_request(game_, request, {}, answer);
        }
        return answer;
    }

    [[nodiscard]] Outcome plain_outcome(std::size_t turns) const {
        TraceRequest request = plain_;
        request.turns.resize(turns);
        request.hashes.clear();
        return ask(request).outcome;
    }

    [[nodiscard]] Outcome outcome_here(std::size_t turns) const {
        Outcome outcome;
        outcome.take(*inputs_.play(*game_.rules, turns));
        return outcome;
    }

    const GameUnderTest& game_;
    const MatchInputs& inputs_;
    Verdict& verdict_;
    std::optional<std::string> tool_;
    std::string obstacle_ = "name the game's tool in CheckOptions::own_tool";
    TraceRequest plain_;
    TracedOverflow overflow_;
};

}  // namespace

std::optional<std::string> own_tool(const GameUnderTest& game, const CheckOptions& options) {
    return game.is_own_tool || !options.own_tool.empty() ? std::optional{options.own_tool} : std::nullopt;
}

TracedOverflow run_process_trials(const GameUnderTest& game, const MatchInputs& inputs,
                                  const std::vector<std::uint64_t>& hashes, const CheckOptions& options,
                                  const TrialFilter& filter, Verdict& verdict) {
    const auto is_wanted = [&](const ProcessTrial& trial) { return filter.has(trial.name); };
    if (std::ranges::none_of(std::array{fresh, joined, after, beside}, is_wanted)) return {};
    ProcessTrials trials{game, inputs, options, verdict};
    trials.run(hashes, filter);
    return trials.overflow();
}

TraceRequest joined_request(TraceRequest request, std::size_t turns, Bytes state) {
    const auto skip = [&](auto& list) {
        list.erase(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(std::min(turns, list.size())));
    };
    request.snapshot = std::move(state);
    skip(request.turns);
    skip(request.hashes);
    return request;
}

}  // namespace instep::detail
