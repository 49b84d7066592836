#include "trials.hpp"
#include <algorithm>
#include <ranges>
#include <set>
#include "compare.hpp"
#include "guarded_verdict.hpp"

#include <array>
#include <exception>
#include <utility>

#include "inputs.hpp"
#include "memory_conditions.hpp"

namespace instep::detail {
namespace {

enum class Variation : std::uint8_t { none, restored, rolled_back, observed, shown };

struct Trial {
    const char* name;
    const char* subject;
    const char* likely_cause;
    /// The allocator's state is arranged only for runs whose results are blamed on it, and for their control.
    std::optional<MemoryConditions> memory;
    Variation variation = Variation::none;
};

constexpr MemoryConditions usual_memory{};

/// When several differ on one tick, the first is reported, so each comes before those that its fault would also upset.
constexpr std::array<Trial, 7> trials{{
    {"twin", "a twin run", "step reads something outside the state: a static or global variable, a clock or an address",
     usual_memory},
    {"filled", "a run in differently filled memory",
     "a member or a local variable is not initialised; give every member a default value",
     MemoryConditions{.fill = 0xCD}},
    {"placed", "a run in differently placed memory",
     "something is ordered or hashed by its address; order it by id instead", MemoryConditions{.descending = true}},
    {"restored", "a run that is saved and restored on every tick",
     "step reads what an earlier tick left in a Scratch, or in a member that is missing from serialize", std::nullopt,
     Variation::restored},
    {"rolled-back", "a run that is rolled back and replayed",
     "step reads something that a rollback does not take back: a Scratch, or memory that copies share through a "
     "pointer",
     std::nullopt, Variation::rolled_back},
    {"drawn", "a run that is drawn between ticks",
     "drawing, bot, result or at_break changes something that step reads: look for mutable, const_cast or a global",
     std::nullopt, Variation::observed},
    {"shown", "a run whose ticks are shown", "something that is saved or emitted depends on step.is_shown()",
     std::nullopt, Variation::shown},
}};

/// Ticks of each wrong prediction, and between two of them.
constexpr Tick rollback_depth = 4;

constexpr const char* wrong_copy =
    "copying the game leaves something out or shares it, through a pointer or a hand-written copy";
constexpr const char* branching_serialize =
    "serialize must list every member unconditionally; keep what may be absent in a std::optional, or split it into "
    "save and load";

void advance_in(const std::optional<MemoryConditions>& memory, const StepObserver& observer,
                std::unique_ptr<AnySimulation>& simulation, const auto& advance) {
    const auto work = [&] { advance(simulation); };
    const auto step = [&] { memory ? run_in(*memory, work) : work(); };
    observer ? observer(*simulation, step) : step();
}

}  // namespace

struct Trials::Run {
    const Trial* trial;
    std::unique_ptr<AnySimulation> simulation;
};

Trials::Trials(const GameUnderTest& game, const MatchInputs& inputs, TrialFilter filter)
    : game_{game},
      rules_{*game.rules},
      inputs_{inputs},
      filter_{std::move(filter)},
      layout_{std::make_unique<Layout>(rules_.info().state)} {
    for (const Trial& trial : trials) {
        if (filter_.has(trial.name)) runs_.push_back({&trial, nullptr});
    }
}

Trials::~Trials() = default;

bool Trials::has_run(std::string_view name) {
    return std::ranges::any_of(trials, [&](const Trial& trial) { return trial.name == name; });
}

void Trials::observe(bool is_plain_run, StepObserver observer) {
    (is_plain_run ? plain_observer_ : other_observer_) = std::move(observer);
}

std::optional<Divergence> Trials::advance_other(Run& run, const auto& advance) {
    const Trial& trial = *run.trial;
    const auto divergence = [&](const std::string& outcome, StateDiff diff) {
        const bool blames_copy = trial.variation == Variation::rolled_back && is_copy_wrong_;
        return Divergence{trial.name,
                          tick(),
                          trial.subject + outcome,
                          "plain",
                          trial.name,
                          std::move(diff),
                          blames_copy ? wrong_copy : trial.likely_cause};
    };
    try {
        if (run.simulation) prepare(run);
        is_shown_ = trial.variation == Variation::shown;
        advance_in(trial.memory, other_observer_, run.simulation, advance);
        other_.take(*run.simulation);
        if (other_ != outcome_) return divergence(" differs", diff_outcomes(game_, outcome_, other_));
        if (other_.state == outcome_.state) return std::nullopt;
        StateDiff views = diff_states(rules_.info().state, outcome_.state, other_.state);
        if (views.total == 0) return std::nullopt;
        return divergence(" differs in what an engine's checksum does not cover", std::move(views));
    } catch (const std::exception& failure) {
        return divergence(" fails: " + escape_bytes(failure.what()), {});
    }
}

std::optional<Divergence> Trials::advance_each(const auto& advance) {
    const bool is_control = !runs_.empty() && runs_.front().trial->memory;
    std::swap(before_, outcome_);
    static_cast<void>(take_overflow());
    is_shown_ = false;
    advance_in(is_control ? std::optional{usual_memory} : std::nullopt, plain_observer_, plain_, advance);
    outcome_.take(*plain_);
    overflow_ = take_overflow();
    if (plain_->has_engine() && filter_.only.empty()) checksums_.see(*layout_, outcome_.state);
    if (auto divergence = filter_.has("serialize") ? examine_snapshot() : std::nullopt) return divergence;

    for (Run& run : runs_) {
        // Until a step asks, there is nothing to find, and the run can start from a snapshot.
        if (run.trial->variation == Variation::shown && filter_.only.empty() && !run.simulation) {
            if (!plain_->asks_if_shown()) continue;
            run.simulation = rules_.load(before_.state);
        }
        if (auto divergence = advance_other(run, advance)) return divergence;
    }
    if (!filter_.has("restored")) return std::nullopt;
    if (auto unloadable = load_snapshot()) return unloadable;
    return examine_members();
}

std::optional<Divergence> Trials::start() {
    return advance_each([&](std::unique_ptr<AnySimulation>& simulation) { simulation = inputs_.start(rules_); });
}

std::optional<Divergence> Trials::step(ByteView turn) {
    return advance_each([&](const std::unique_ptr<AnySimulation>& simulation) {
        is_shown_ ? simulation->step_shown(turn) : step_or_explain(*simulation, turn);
    });
}

std::optional<Divergence> Trials::finish() const {
    const std::string field = checksums_.stuck_field();
    if (field.empty()) return std::nullopt;
    return Divergence{.check = "serialize",
                      .tick = tick(),
                      .summary = "an engine's bytes changed and its checksum never did, so no desync could be seen",
                      .left_name = "first",
                      .right_name = "last",
                      .diff = {{{field, "the same", "the same"}}, 1},
                      .likely_cause = "checksum does not cover the engine's state",
                      .kind = Divergence::Kind::bad_snapshot};
}

void Trials::prepare(Run& run) {
    AnySimulation& simulation = *run.simulation;
    switch (run.trial->variation) {
        case Variation::none:
        case Variation::shown: break;
        case Variation::restored: run.simulation = std::move(restored_); break;
        case Variation::rolled_back:
            if (simulation.tick() % rollback_depth == 0) mispredict(simulation);
            break;
        case Variation::observed: {
            if (game_.draw) game_.draw(simulation);
            static_cast<void>(simulation.result());
            static_cast<void>(simulation.at_break());
            // One seat a tick is enough, and keeps 64 bots from taking most of the time.
            const auto seat = static_cast<Seat>(simulation.tick() % static_cast<Tick>(max_seats));
            if (!rules_.has_bot() || !simulation.is_seated(seat)) break;
            Rng rng{static_cast<std::uint64_t>(simulation.tick())};
            simulation.guess_input(seat, scratch_);
            simulation.play_bot(seat, rng, scratch_);
        }
    }
}

/// Guesses that no input changes, as a client does, and then takes the guesses back.
void Trials::mispredict(AnySimulation& simulation) {
    if (checkpoint_) {
        checkpoint_->assign(simulation);
    } else {
        checkpoint_ = simulation.clone();
    }
    for (Tick guessed = 0; guessed < rollback_depth && !simulation.result(); ++guessed) simulation.step({});
    simulation.assign(*checkpoint_);
    is_copy_wrong_ = simulation.hash(scratch_) != before_.state_hash;
}

std::optional<Divergence> Trials::load_snapshot() {
    try {
        restored_ = rules_.load(outcome_.state);
        return std::nullopt;
    } catch (const FieldError& error) {
        return Divergence{.check = "restored",
                          .tick = tick(),
                          .summary = "the state saves but does not load, so nobody could join:",
                          .left_name = "saved",
                          .right_name = "loaded",
                          .diff = {{{error.field(), "yes", "no", error.cause()}}, 1},
                          .kind = Divergence::Kind::bad_snapshot};
    }
}

std::optional<Divergence> Trials::examine_members() const {
    const std::vector<UnsavedMember> members = lost_members(game_, *plain_, *restored_, outcome_.state);
    if (members.empty()) return std::nullopt;
    StateDiff diff{.total = members.size()};
    for (const UnsavedMember& member : members | std::views::take(fields_shown)) diff.fields.push_back(member.field);
    return Divergence{
        .check = "restored",
        .tick = tick(),
        .summary = "a member has changed that serialize does not list, so a client that joins would lack it",
        .left_name = "plain",
        .right_name = "restored",
        .diff = std::move(diff),
        .likely_cause = "it is missing from serialize; if it is unsaved on purpose, make it an instep::Scratch",
        .kind = Divergence::Kind::unsaved_member};
}

std::optional<Divergence> Trials::examine_snapshot() {
    Divergence divergence{.check = "serialize",
                          .tick = tick(),
                          .likely_cause = branching_serialize,
                          .kind = Divergence::Kind::bad_snapshot};
    try {
        static_cast<void>(layout_->read(outcome_.state));
        if (!game_.save_by_field) return std::nullopt;
        game_.save_by_field(*plain_, scratch_);
        if (scratch_ == outcome_.state) return std::nullopt;
        divergence.summary = "saving field by field gives other bytes than saving in blocks";
        divergence.left_name = "blocks";
        divergence.right_name = "fields";
        divergence.diff = diff_states(rules_.info().state, outcome_.state, scratch_);
    } catch (const DecodeError&) {
        if (auto unloadable = load_snapshot()) return unloadable;
        divergence.summary = "serialize lists other members than it does for a new game";
    }
    return divergence;
}

std::vector<UnsavedMember> lost_members(const GameUnderTest& game, const AnySimulation& played,
                                        const AnySimulation& loaded, ByteView snapshot) {
    std::vector<UnsavedMember> members =
        game.find_unsaved ? game.find_unsaved(played, loaded) : std::vector<UnsavedMember>{};
    if (members.empty()) return members;
    std::set<std::string> unstable;
    for (const UnsavedMember& member : game.find_unsaved(loaded, *game.rules->load(snapshot)))
        unstable.insert(member.field.path);
    std::erase_if(members, [&](const UnsavedMember& member) { return unstable.contains(member.field.path); });
    return members;
}

}  // namespace instep::detail
