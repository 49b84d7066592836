#include "report_judgement.hpp"
#include <instep/sim/error.hpp>

#include "build_names.hpp"
#include "recording.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

void require_both_builds(const std::string& first, const std::string& second, const std::vector<std::string>& at_hand) {
    const std::optional<std::string> missing = missing_build(first, second, at_hand);
    if (!missing) return;
    throw Error{
        "its desync was between two builds (" + escape_bytes(first) + ") and (" + escape_bytes(second) +
        "), so those at hand prove nothing: add --against COMMAND, where COMMAND runs this tool as built for (" +
        escape_bytes(*missing) + ')'};
}

void require_same_history(const Rules& rules, ReplayReader& report) {
    if (report.header().game.identity != rules.info().identity) return;
    Verdict history;
    follow_recording(rules, report, {}, history);
    if (!history.divergence) return;
    const std::string field = history.divergence->field();
    throw Error{"this build leaves the server's history at tick " + std::to_string(history.tick) +
                (field.empty() ? "" : " (" + field + ')') +
                ", and no trial explains it: if a fix or another change to the rules is why, raise the game's "
                "version; if not, run `check` on the whole match's replay, with --against for the server's build (" +
                escape_bytes(report.header().build) + ')'};
}

}  // namespace

void judge_silence(const Rules& rules, ReplayReader& replay, std::vector<std::string> other_builds, Verdict& verdict) {
    other_builds.push_back(rules.info().build);
    const std::string& recorder = replay.header().build;
    if (const auto& test_case = replay.test_case()) require_both_builds(recorder, test_case->other_build, other_builds);
    const auto& evidence = replay.evidence();
    if (!evidence) return;
    require_both_builds(recorder, evidence->build, other_builds);
    require_same_history(rules, replay);
    verdict.notes.push_back("this report's desync at tick " + std::to_string(evidence->tick) + " does not recur");
    if (evidence->build == recorder && replay.header().game.identity == rules.info().identity) {
        verdict.notes.emplace_back(
            "unless it has been fixed, the client was built from other sources, or its machine or memory is at fault");
    }
}

}  // namespace instep::detail
