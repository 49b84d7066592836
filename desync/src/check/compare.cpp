#include "compare.hpp"

#include <algorithm>

#include "guarded_verdict.hpp"
#include "protocol/text.hpp"
#include "state/labels.hpp"
#include "state/migrate.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

void go_to(ReplayReader& replay, Tick tick) {
    replay.seek(tick);
    while (replay.tick() < tick) {
        if (!replay.next()) break;
    }
}

StateDiff diff_part(const std::string& name, const Schema& schema, ByteView left, ByteView right) {
    try {
        StateDiff diff = diff_states(schema, left, right);
        for (FieldDifference& field : diff.fields) {
            const bool needs_dot = !field.path.empty() && field.path.front() != '[' && field.path.front() != '<';
            field.path.insert(0, needs_dot ? name + '.' : name);
        }
        return diff;
    } catch (const DecodeError&) {  // A struct with no default constructor cannot be described.
        return {{{name, "bytes " + to_hex(left), "bytes " + to_hex(right)}}, 1};
    }
}

class ReplayPair {
public:
    ReplayPair(const Rules& rules, const std::filesystem::path& left, const std::filesystem::path& right,
               std::size_t keep)
        : rules_{rules}, left_{left}, right_{right}, keep_{keep} {}

    void compare(Verdict& verdict) {
        verdict.first_tick = std::max(left_.first_tick(), right_.first_tick());
        const Tick last = std::min(left_.last_tick(), right_.last_tick());
        if (last < verdict.first_tick) throw Error{"the recordings have no tick in common"};
        if (left_.header().game.identity.name != right_.header().game.identity.name) {
            throw Error{
                escape_bytes(describe_mismatch(left_.header().game.identity, "A", right_.header().game.identity, "B"))};
        }
        for (const std::string& change : schema_changes(left_schema(), right_schema())) {
            verdict.notes.push_back("in B, " + change);
        }
        has_same_fields_ = verdict.notes.empty();

        go_to(left_, verdict.first_tick);
        go_to(right_, verdict.first_tick);
        verdict.divergence = has_same_fields_ ? compare_hashes() : compare_keyframes();
        verdict.tick = verdict.divergence ? verdict.divergence->tick : last;
        verdict.hash = right_.hash();
        if (!verdict.divergence && left_.last_tick() != right_.last_tick()) {
            verdict.notes.push_back((left_.last_tick() > last ? "A" : "B") + std::string{" goes on to tick "} +
                                    std::to_string(std::max(left_.last_tick(), right_.last_tick())));
        }
        if (!verdict.divergence && !has_same_fields_) verdict.notes.emplace_back("only keyframes could be compared");
    }

private:
    [[nodiscard]] const Schema& left_schema() const { return left_.header().game.state; }
    [[nodiscard]] const Schema& right_schema() const { return right_.header().game.state; }

    bool next() { return left_.next() && right_.next(); }

    [[nodiscard]] Divergence divergence_here(const char* summary) const {
        return {.check = "diff", .tick = left_.tick(), .summary = summary, .left_name = "A", .right_name = "B"};
    }

    std::optional<Divergence> compare_hashes() {
        while (left_.hash() == right_.hash()) {
            if (!next()) return std::nullopt;
        }
        Divergence divergence = divergence_here("the recordings differ");
        divergence.likely_cause = explain();
        const auto left_state = recorded_state(rules_, left_, divergence.tick);
        const auto right_state = recorded_state(rules_, right_, divergence.tick);
        if (left_state && right_state) {
            divergence.diff = diff_states(left_schema(), *left_state, *right_state, keep_);
            return divergence;
        }
        go_to(left_, divergence.tick);
        go_to(right_, divergence.tick);
        if (const auto later = compare_keyframes()) {
            divergence.summary += "; at the next keyframe that shows it, tick " + std::to_string(later->tick) + ':';
            divergence.diff = later->diff;
        }
        return divergence;
    }

    std::optional<Divergence> compare_keyframes() {
        bool has_compared = false;
        do {
            if (!left_.has_keyframe() || !right_.has_keyframe()) continue;
            has_compared = true;
            Divergence divergence = divergence_here("the keyframes differ");
            divergence.diff =
                diff_shared_fields(left_schema(), left_.keyframe(), right_schema(), right_.keyframe(), keep_);
            if (divergence.diff.total > 0) return divergence;
        } while (next());
        if (!has_compared && !has_same_fields_) throw Error{"their fields differ, and they share no keyframe"};
        return std::nullopt;
    }

    [[nodiscard]] std::string explain() const {
        const MatchHeader& left = left_.header();
        const MatchHeader& right = right_.header();
        if (left.seed != right.seed) return "the seeds differ";
        if (left.settings != right.settings || left.tick_rate != right.tick_rate) return "the settings differ";
        if (left_.tick() == std::max(left_.first_tick(), right_.first_tick())) return "";
        if (!std::ranges::equal(left_.turn(), right_.turn())) return "the inputs of this tick differ";
        return "the same inputs gave another result; A was recorded by " + escape_bytes(left.build) + " and B by " +
               escape_bytes(right.build);
    }

    const Rules& rules_;
    ReplayReader left_;
    ReplayReader right_;
    std::size_t keep_;
    bool has_same_fields_ = true;
};

}  // namespace

std::optional<Bytes> recorded_state(const Rules& rules, ReplayReader& replay, Tick tick) {
    if (tick < replay.first_tick() || tick > replay.last_tick()) {
        throw Error{replay.name() + " has ticks " + std::to_string(replay.first_tick()) + " to " +
                    std::to_string(replay.last_tick()) + ", not " + std::to_string(tick)};
    }
    replay.seek(tick);
    Bytes state(replay.keyframe().begin(), replay.keyframe().end());
    if (replay.tick() == tick) return state;
    if (replay.header().game.state != rules.info().state) return std::nullopt;

    // Whatever version made the file, a state that has the recorded hash is the recorded state.
    const auto simulation = rules.load(state);
    while (replay.tick() < tick && replay.next()) detail::step_or_explain(*simulation, replay.turn());
    if (simulation->save_and_hash(state) != replay.hash()) return std::nullopt;
    return state;
}

StateDiff diff_shared_fields(const Schema& left_schema, ByteView left, const Schema& right_schema, ByteView right,
                             std::size_t keep) {
    if (is_identical(left_schema, right_schema)) return diff_states(left_schema, left, right, keep);
    return diff_states(left_schema, left, migrate(right_schema, right, left_schema, left), keep);
}

Verdict diff_replays(const Rules& rules, const std::filesystem::path& left, const std::filesystem::path& right,
                     std::size_t keep) {
    return detail::guarded_verdict(path_to_utf8(left) + " (A) and " + path_to_utf8(right) + " (B)",
                                   [&](Verdict& verdict) { ReplayPair{rules, left, right, keep}.compare(verdict); });
}

StateDiff diff_outcomes(const GameUnderTest& game, const detail::Outcome& left, const detail::Outcome& right) {
    const GameInfo& info = game.rules->info();
    if (left.state_hash != right.state_hash) return diff_states(info.state, left.state, right.state);
    if (left.effects.size() != right.effects.size()) {
        return {{{"effects().size()", std::to_string(left.effects.size()), std::to_string(right.effects.size())}}, 1};
    }
    for (std::size_t index = 0; index < left.effects.size(); ++index) {
        if (left.effects[index] == right.effects[index]) continue;
        return diff_part("effects()[" + std::to_string(index) + ']', game.effect, left.effects[index],
                         right.effects[index]);
    }
    if (left.result == right.result) return {};
    if (left.result && right.result) return diff_part("result()", info.result, *left.result, *right.result);
    return {{{"result()", left.result ? "a value" : "empty", right.result ? "a value" : "empty"}}, 1};
}

StateDiff diff_report(ReplayReader& report, std::size_t keep) {
    const auto& evidence = report.evidence();
    if (!evidence)
        throw Error{report.name() + " is not a desync report, so name a second recording to compare it with"};
    report.seek(evidence->tick);
    if (report.tick() != evidence->tick) throw Error{report.name() + " lacks the server's state"};
    if (evidence->state.empty()) throw Error{report.name() + " lacks the client's state"};
    try {
        return diff_states(report.header().game.state, report.keyframe(), evidence->state, keep);
    } catch (const DecodeError& flaw) {
        throw Error{report.name() + ": what the client sent is not a state: " + flaw.what()};
    }
}

}  // namespace instep
