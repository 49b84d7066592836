#include "rerecord.hpp"
#include "state/document.hpp"
#include "state/labels.hpp"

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
    /// `old` stands at its first tick. With `needs_proof`, every tick counts as changed unless its old hash comes out.
    ChangeFinder(const Schema& schema, const ReplayReader& old, const std::vector<std::string>& field_changes,
                 bool needs_proof)
        : schema_{schema},
          old_schema_{old.header().game.state},
          has_same_fields_{field_changes.empty()},
          can_compare_hashes_{needs_proof || std::ranges::all_of(field_changes, is_reversible)},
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
        return has_same_fields_ ? hash_snapshot(schema_, state)
                                : hash_snapshot(old_schema_, migrate(schema_, state, old_schema_, first_keyframe_));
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

[[noreturn]] void refuse(const ReplayReader& old, const std::string& doubt, Tick tick) {
    const auto has_labels = [](const SchemaType& type) { return !type.labels.empty(); };
    throw Error{old.name() + " is left as it was: the match changes at tick " + std::to_string(tick) +
                ", and its inputs may have lost their meaning, since " + doubt +
                (std::ranges::any_of(old.header().game.state.types, has_labels)
                     ? ". Rename in a change of its own, or record the match anew"
                     : ". Run `rerecord` on the game as it was before the change, which adds the names to the file")};
}

Rerecording write_anew(const Rules& rules, ReplayReader old, const std::filesystem::path& path,
                       const Progress& progress) {
    if (old.evidence() || old.test_case()) return {};
    const MatchInputs inputs = read_inputs(rules, old);
    old.seek(old.first_tick());
    Rerecording result{.field_changes = schema_changes(old.header().game.state, rules.info().state)};
    ChangeFinder finder{rules.info().state, old, result.field_changes, !inputs.doubts.empty()};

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
        const std::uint64_t hash = simulation->save_and_hash(state);
        if (was_recorded) finder.see(old, state);
        writer.add_turn(turn, hash);
        if (old.has_keyframe() || !was_recorded) writer.add_keyframe(state);
        file.write(writer.take());
        progress(old.tick() - old.first_tick(), inputs.turns.size());
    }
    writer.finish(old.failure() && !old.failure()->turn ? old.failure() : std::nullopt);
    file.write(writer.take());

    result.first_change = finder.change();
    if (result.first_change && !inputs.doubts.empty()) refuse(old, *inputs.doubts.begin(), result.first_change->tick);
    const GameInfo& old_game = old.header().game;
    const bool has_other_names = !is_identical(old_game.state, rules.info().state);
    if (has_other_names && result.field_changes.empty())
        result.field_changes.emplace_back("the names in enums and variants were added");
    result.rewritten = result.first_change || has_other_names || old_game.identity != rules.info().identity;
    return result;
}

}  // namespace

Rerecording rerecord(const Rules& rules, const std::filesystem::path& replay, const Progress& progress) {
    const detail::TemporaryPath fresh{replay.parent_path()};
    Rerecording result = write_anew(rules, ReplayReader{replay}, fresh.path(), progress);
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
