#include "other_build.hpp"

#include "build_names.hpp"
#include "other_process.hpp"
#include "state/migrate.hpp"
#include "state/value_text.hpp"

namespace instep::detail {
namespace {

Divergence differing_fields(const GameInfo& ours, const GameInfo& theirs, Divergence divergence) {
    divergence.summary += " has other fields, so a server would refuse it";
    for (const std::string& change : schema_changes(ours.state, theirs.state))
        divergence.summary += "\n  there, " + change;
    divergence.likely_cause =
        "a member is a long or a size_t, whose width varies, or the builds have different sources";
    return divergence;
}

std::optional<Divergence> judge(const Rules& rules, const TraceRequest& request, const TraceAnswer& answer) {
    const auto simulation = rules.load(request.snapshot);
    Divergence divergence{.check = "build", .tick = simulation->tick(), .summary = escape_bytes(answer.label)};

    const GameIdentity& ours = rules.info().identity;
    const GameIdentity& theirs = answer.game.identity;
    if (theirs.name == ours.name && theirs.version == ours.version && theirs.fingerprint != ours.fingerprint) {
        return differing_fields(rules.info(), answer.game, divergence);
    }
    require_same_game(rules, answer);
    if (answer.agreed >= request.turns.size()) return std::nullopt;

    for (std::size_t index = 0; index <= answer.agreed; ++index) simulation->step(request.turns[index]);
    divergence.tick = simulation->tick();
    divergence.likely_cause = causes_between(rules.info().build, answer.build);
    divergence.left_name = "here";
    divergence.right_name = "there";
    if (answer.failure) {
        divergence.summary += " fails: " + escape_bytes(*answer.failure);
        return divergence;
    }
    Bytes state;
    simulation->save(state);
    divergence.summary += " differs from this build (" + rules.info().build + ')';
    divergence.diff = diff_states(rules.info().state, state, answer.outcome.state);
    return divergence;
}

}  // namespace

std::vector<std::string> compare_with_builds(const std::vector<std::string>& commands, const Rules& rules,
                                             const MatchInputs& inputs, const std::vector<std::uint64_t>& hashes,
                                             Verdict& verdict) {
    std::vector<std::string> builds;
    if (commands.empty() || verdict.divergence) return builds;
    TraceRequest request = request_for(inputs);
    request.hashes = hashes;
    inputs.start(rules)->save(request.snapshot);
    for (const std::string& command : commands) {
        if (command.empty()) throw Error{"the command that runs another build is empty"};
        const TraceAnswer answer = ask_process(command, request);
        builds.push_back(answer.build);
        verdict.divergence = judge(rules, request, answer);
        if (verdict.divergence) break;
        verdict.notes.push_back("the same on every tick: " + escape_bytes(answer.label));
    }
    return builds;
}

}  // namespace instep::detail
