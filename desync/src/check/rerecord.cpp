#include "rerecord.hpp"

#include <algorithm>

#include "compare.hpp"
#include "guarded_verdict.hpp"
#include "inputs.hpp"
#include "os/new_file.hpp"
#include "replay/replay_reader.hpp"
#include "replay/replay_writer.hpp"
#include "state/migrate.hpp"
#include "temporary_path.hpp"

namespace instep {
namespace {

/// Follows an old recording beside a new run, and notes where the fields that they share first differ.
class ChangeFinder {
public:
    /// `old` stands at its first tick.
    ChangeFinder(const Schema& schema, const ReplayReader& old, const std::vector<std::string>& field_changes)
        : schema_{schema},
          old_schema_{old.header().game.state},
          has_same_fields_{field_changes.empty()},
          can_compare_hashes_{std::ranges::all_of(field_changes, is_addition)},
          first_keyframe_(old.keyframe().begin(), old.keyframe().end()),
          agreed_until_{old.tick() - 1} {}

    void see(const ReplayReader& old, ByteView state) {
        if (!change_ && can_compare_hashes_ && hash_as_old(state) != old.hash()) note_change(old.tick());
        if (!old.has_keyframe() || (change_ && change_->diff.total > 0)) return;

        StateDiff diff = diff_shared_fields(old_schema_, old.keyframe(), schema_, state);
        if (diff.total == 0) {
            agreed_until_ = old.tick();
            return;
        }
        if (!change_) note_change(agreed_until_ + 1).is_tick_exact = false;
        if (change_) {
            change_->summary += "; at the keyframe of tick " + std::to_string(old.tick()) + ':';
            change_->diff = std::move(diff);
        }
    }

    [[nodiscard]] const std::optional<Divergence>& change() const { return change_; }

private:
    /// Leaving out what was added gives the old bytes exactly. A field that was removed cannot be put back.
    [[nodiscard]] std::uint64_t hash_as_old(ByteView state) const {
        return has_same_fields_ ? hash_bytes(state) : hash_bytes(migrate(schema_, state, old_schema_, first_keyframe_));
    }

    Divergence& note_change(Tick tick) {
        return change_.emplace(Divergence{"rerecord", tick, "values change", "was", "now"});
    }

    const Schema& schema_;
    const Schema& old_schema_;
    bool has_same_fields_;
    bool can_compare_hashes_;
    Bytes first_keyframe_;
    Tick agreed_until_;
    std::optional<Divergence> change_;
};

Rerecording write_anew(const Rules& rules, ReplayReader old, const std::filesystem::path& path) {
    if (old.evidence()) return {};
    const MatchInputs inputs = read_inputs(rules, old);
    old.seek(old.first_tick());
    Rerecording result{.field_changes = schema_changes(old.header().game.state, rules.info().state)};
    ChangeFinder finder{rules.info().state, old, result.field_changes};

    const auto simulation = inputs.start(rules);
    Bytes state;
    simulation->save(state);
    finder.see(old, state);
    ReplayWriter writer{inputs.header, old.tick(), state};
    NewFile file{path};
    for (const Bytes& turn : inputs.turns) {
        const bool was_recorded = old.next();  // The turn that the game failed on was not.
        if (!was_recorded && !old.failure()) throw Error{old.name() + " changed while it was being read"};
        detail::step_or_explain(*simulation, turn);
        simulation->save(state);
        if (was_recorded) finder.see(old, state);
        writer.add_turn(turn, hash_bytes(state));
        if (old.has_keyframe() || !was_recorded) writer.add_keyframe(state);
        file.write(writer.take());
    }
    writer.finish(old.failure() && !old.failure()->turn ? old.failure() : std::nullopt);
    file.write(writer.take());

    result.first_change = finder.change();
    result.rewritten = result.first_change || old.header().game.identity != rules.info().identity;
    return result;
}

}  // namespace

Rerecording rerecord(const Rules& rules, const std::filesystem::path& replay) {
    const detail::TemporaryPath fresh{replay.parent_path()};
    Rerecording result = write_anew(rules, ReplayReader{replay}, fresh.path());
    if (result.rewritten) std::filesystem::rename(fresh.path(), replay);
    return result;
}

std::string to_string(const Rerecording& result, const std::string& file) {
    if (!result.rewritten) return "same     " + file;
    std::string text = "CHANGED  " + file + ": ";
    text += result.first_change ? to_string(*result.first_change) : "every old field keeps its values";
    for (const std::string& change : result.field_changes) text += "\n  " + change;
    return text;
}

}  // namespace instep
