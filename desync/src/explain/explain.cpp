#include "explain.hpp"
#include "check/recording.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "check/compare.hpp"
#include "check/other_process.hpp"
#include "check/process_trials.hpp"
#include "check/trace_player.hpp"
#include "os/process.hpp"
#include "state/document.hpp"

namespace instep::detail {
namespace {

/// How to play one side up to the bad tick.
struct Side {
    std::string name;
    TraceRequest request;
    /// Of another build. Empty for this one.
    std::string command;
};

class Failure {
public:
    Failure(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options)
        : game_{game}, options_{options}, finding_{examine(game, replay, options)} {
        if (finding_.is_failure() || finding_.inputs.turns.empty()) return;
        ReplayReader reader{replay};
        if (reader.header().game.identity != game.rules->info().identity || reader.test_case()) return;
        reader.evidence() ? use_report(reader) : require_same_history(reader);
    }

    [[nodiscard]] const Verdict& verdict() const { return finding_.verdict; }
    /// Set if only a report shows the desync.
    [[nodiscard]] const Bytes& client_state() const { return client_state_; }
    [[nodiscard]] const Bytes& server_state() const { return server_state_; }

    [[nodiscard]] Watch watch() const {
        const auto& divergence = verdict().divergence;
        if (!divergence) return Watch::nothing;
        if (divergence->kind == Divergence::Kind::overflow) return Watch::overflow;
        return divergence->kind == Divergence::Kind::unsaved_member ? Watch::unsaved_member : Watch::field;
    }

    [[nodiscard]] std::vector<Side> sides() const {
        const auto& divergence = verdict().divergence;
        if (!finding_.is_failure() || (divergence && !divergence->is_tick_exact)) return {};
        const Tick turns =
            (divergence ? divergence->tick : finding_.thrown->tick()) - finding_.inputs.start(*game_.rules)->tick();
        if (turns == 0) return {};

        Side left{divergence ? divergence->left_name : "plain", request_for(finding_.inputs)};
        left.request.turns.resize(static_cast<std::size_t>(turns));
        left.request.focus.emplace();
        if (!divergence || divergence->kind != Divergence::Kind::two_runs) return {left};

        const std::string& check = divergence->check;
        Side right{divergence->right_name, left.request};
        right.request.focus->is_plain_run = false;
        if (check == "build") {
            right.command = options_.against.at(finding_.builds.size() - 1);
        } else if (check == "fresh" || check == "later") {
            left.request.trial = "again";
        } else if (check == "joined") {
            TraceRequest before = request_for(finding_.inputs);
            before.turns.resize(turns_before_joining(before.turns.size()));
            right.request = joined_request(right.request, before.turns.size(), ask({.request = before}).outcome.state);
        } else {
            right.request.trial = check;
            if (Trials::has_run(check)) left.request.trial = check;
        }
        return {left, right};
    }

    [[nodiscard]] TraceAnswer ask(const Side& side) const {
        if (!side.command.empty()) return ask_process(side.command, side.request);
        if (const auto tool = own_tool(game_, options_)) return ask_process(*tool, side.request);
        TraceAnswer answer;
        answer.obstacle = "only the game's tool can watch them";
        play_request(game_, side.request,
                     {[&](const AnySimulation&, const auto& step) { step_and_log_draws(step, answer); }}, answer);
        return answer;
    }

private:
    /// No trial shows the desync, but the report has the client's state, and this build can stand for the server.
    void use_report(ReplayReader& report) {
        const auto& evidence = report.evidence();
        if (evidence->state.empty()) return;
        const StateDiff diff = diff_report(report);
        if (diff.total == 0) return;
        client_state_ = evidence->state;
        server_state_.assign(report.keyframe().begin(), report.keyframe().end());
        finding_.verdict = {.subject = verdict().subject,
                            .tick = evidence->tick,
                            .divergence = Divergence{"report", evidence->tick, "the client differed from the server",
                                                     "server", "client", diff},
                            .notes = {"no trial shows it, so only this build is played; for the client's side, add "
                                      "--against for its build (" +
                                      escape_bytes(evidence->build) + ')'}};
        finding_.verdict.divergence->kind = Divergence::Kind::report;
    }

    /// A replay has no state for the tick on which this build leaves it, so only its recorder can show the other side.
    void require_same_history(ReplayReader& replay) const {
        Verdict history;
        follow_recording(*game_.rules, replay, {}, history);
        if (!history.divergence) return;
        throw Error{"this build differs from " + replay.name() + " at tick " + std::to_string(history.tick) +
                    ", but from no run of its own: add --against for the build that recorded it (" +
                    escape_bytes(replay.header().build) + ')'};
    }

    const GameUnderTest& game_;
    const CheckOptions& options_;
    Finding finding_;
    Bytes client_state_;
    Bytes server_state_;
};

/// As in a diff, the game's own fields come first.
const std::byte* first_differing_byte(const Document& left, const Document& right) {
    std::vector pairs{std::pair{left.root().find("game").value(), right.root().find("game").value()}};
    for (std::size_t index = 0; index < std::min(left.objects().size(), right.objects().size()); ++index)
        pairs.emplace_back(left.objects()[index], right.objects()[index]);
    pairs.emplace_back(left.root(), right.root());
    for (const auto& [ours, theirs] : pairs) {
        const auto found = std::ranges::mismatch(ours.bytes(), theirs.bytes()).in1;
        if (found != ours.bytes().end()) return std::to_address(found);
    }
    return nullptr;
}

/// Gives the field's steps, or nothing if the states are equal.
std::optional<std::vector<std::uint32_t>> choose_field(const Schema& schema, const Bytes& left, const Bytes& right,
                                                       Explanation& explanation) {
    if (left.empty() || right.empty()) return std::nullopt;
    const Layout layout{schema};
    const Bytes left_part = hashed_part(schema, left);
    const Bytes right_part = hashed_part(schema, right);
    const Document state{layout, left_part};
    const std::byte* const differing = first_differing_byte(state, {layout, right_part});
    if (differing == nullptr) return std::nullopt;
    const FieldPlace place = state.field_at(differing);
    constexpr std::string_view prefix = "game.";
    explanation.field = place.path.substr(place.path.starts_with(prefix) ? prefix.size() : 0);
    if (is_scalar(place.value.kind())) explanation.type = place.value.type();
    return place.steps;
}

std::string_view file_name(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

/// Compilers count columns differently, but agree on their order.
auto comparable(const std::vector<Draw>& draws) {
    std::map<std::pair<std::string_view, std::uint32_t>, std::set<std::uint32_t>> columns;
    for (const Draw& draw : draws) columns[{draw.file, draw.line}].insert(draw.column);
    std::vector<std::tuple<std::string_view, std::uint32_t, std::ptrdiff_t, std::int64_t, std::uint32_t>> calls;
    calls.reserve(draws.size());
    for (const Draw& draw : draws) {
        const std::set<std::uint32_t>& line = columns[{draw.file, draw.line}];
        calls.emplace_back(file_name(draw.file), draw.line, std::distance(line.begin(), line.find(draw.column)),
                           draw.bound, draw.value);
    }
    return calls;
}

}  // namespace

std::optional<std::size_t> first_differing_draw(const std::vector<Draw>& left, const std::vector<Draw>& right) {
    const auto lefts = comparable(left);
    const auto rights = comparable(right);
    if (lefts == rights) return std::nullopt;
    return static_cast<std::size_t>(std::ranges::mismatch(lefts, rights).in1 - lefts.begin());
}

Explanation explain(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options) {
    const Failure failure{game, replay, options};
    Explanation explanation{.verdict = failure.verdict(), .watch = failure.watch()};
    if (explanation.watch == Watch::nothing) return explanation;
    std::vector<Side> sides = failure.sides();
    if (sides.empty()) return explanation;

    for (const Side& side : sides) explanation.sides.push_back({side.name, failure.ask(side)});
    const TraceAnswer& left = explanation.sides.front().answer;
    const TraceAnswer& right = explanation.sides.back().answer;
    if (!left.failure && !right.failure)
        explanation.first_differing_draw = first_differing_draw(left.draws, right.draws);

    // A fault that does not repeat exactly has other values now, and the lines are of these runs.
    if (!left.failure && !right.failure && left.outcome.state_hash != right.outcome.state_hash) {
        explanation.verdict.divergence->diff = diff_outcomes(game, left.outcome, right.outcome);
    }
    explanation.field = explanation.verdict.divergence->field();
    std::optional<std::vector<std::uint32_t>> steps{std::in_place};
    if (explanation.watch == Watch::field) {
        steps =
            failure.client_state().empty()
                ? choose_field(game.rules->info().state, left.outcome.state, right.outcome.state, explanation)
                : choose_field(game.rules->info().state, failure.server_state(), failure.client_state(), explanation);
    }
    if (!steps) explanation.watch = Watch::nothing;
    for (std::size_t index = 0; steps && index < sides.size(); ++index) {
        sides[index].request.focus->watch = explanation.watch;
        sides[index].request.focus->field = *steps;
        TraceAnswer watched = failure.ask(sides[index]);
        explanation.sides[index].answer.writes = std::move(watched.writes);
        explanation.sides[index].answer.obstacle = std::move(watched.obstacle);
    }
    return explanation;
}

Verdict stop_before_failure(const GameUnderTest& game, const std::filesystem::path& replay, const CheckOptions& options,
                            const std::function<void(const std::string& side, const Verdict& verdict)>& announce) {
    const Failure failure{game, replay, options};
    for (const Side& side : failure.sides()) {
        if (!side.command.empty()) continue;
        announce(side.name, failure.verdict());
        bool has_debugger = true;
        const auto stop = [&](const AnySimulation&, const std::function<void()>& step) {
            has_debugger = stop_in_debugger();
            step();
        };
        TraceAnswer answer;
        play_request(game, side.request, {stop}, answer);
        if (!has_debugger) throw Error{"--break needs a debugger: start this command in one, as with `gdb --args`"};
    }
    return failure.verdict();
}

}  // namespace instep::detail
