#include "trials.hpp"

#include <array>
#include <exception>
#include <utility>

#include "inputs.hpp"
#include "memory_conditions.hpp"

namespace instep::detail {
namespace {

enum class Variation : std::uint8_t { none, restored, rolled_back, observed };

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
constexpr std::array<Trial, 6> trials{{
    {"twin", "a twin run",
     "step reads something outside the state: a static or global variable, rand(), a clock or an address",
     usual_memory},
    {"filled", "a run in differently filled memory",
     "a member or a local variable is not initialised; give every member a default value",
     MemoryConditions{.fill = 0xCD}},
    {"placed", "a run in differently placed memory",
     "something is ordered or hashed by its address; order it by id instead", MemoryConditions{.descending = true}},
    {"restored", "a run that is saved and restored on every tick",
     "a member that affects this field is missing from serialize", std::nullopt, Variation::restored},
    {"rolled-back", "a run that is rolled back and replayed",
     "copying the game leaves something out or shares it, through a pointer, a static or a hand-written copy",
     std::nullopt, Variation::rolled_back},
    {"drawn", "a run that is drawn between ticks",
     "drawing, bot, result or at_break changes something that step reads: look for mutable, const_cast or a global",
     std::nullopt, Variation::observed},
}};

/// Ticks of each wrong prediction, and between two of them.
constexpr Tick rollback_depth = 4;

constexpr const char* branching_serialize =
    "serialize must list every member unconditionally; keep what may be absent in a std::optional";

}  // namespace

struct Trials::Run {
    const Trial* trial;
    std::unique_ptr<AnySimulation> simulation;
};

Trials::Trials(const GameUnderTest& game, const MatchInputs& inputs)
    : game_{game}, rules_{*game.rules}, inputs_{inputs}, layout_{std::make_unique<Layout>(rules_.info().state)} {
    for (const Trial& trial : trials) runs_.push_back({&trial, nullptr});
}

Trials::~Trials() = default;

std::optional<Divergence> Trials::advance_each(const auto& advance) {
    run_in(usual_memory, [&] { advance(reference_); });
    reference_->save(state_);
    if (auto divergence = examine_snapshot()) return divergence;

    for (Run& run : runs_) {
        const Trial& trial = *run.trial;
        const auto divergence = [&](const std::string& outcome, StateDiff diff) {
            return Divergence{trial.name, tick(),          trial.subject + outcome, "plain",
                              trial.name, std::move(diff), trial.likely_cause};
        };
        try {
            if (run.simulation) prepare(run);
            if (trial.memory) {
                run_in(*trial.memory, [&] { advance(run.simulation); });
            } else {
                advance(run.simulation);
            }
            run.simulation->save(scratch_);
            if (scratch_ != state_) return divergence(" differs", diff_states(rules_.info().state, state_, scratch_));
        } catch (const std::exception& failure) {
            return divergence(std::string{" fails: "} + failure.what(), {});
        }
    }
    return load_snapshot();
}

std::optional<Divergence> Trials::start() {
    return advance_each([&](std::unique_ptr<AnySimulation>& simulation) { simulation = inputs_.start(rules_); });
}

std::optional<Divergence> Trials::step(ByteView turn) {
    return advance_each([&](const std::unique_ptr<AnySimulation>& simulation) { simulation->step(turn); });
}

void Trials::prepare(Run& run) {
    AnySimulation& simulation = *run.simulation;
    switch (run.trial->variation) {
        case Variation::none: break;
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
}

std::optional<Divergence> Trials::load_snapshot() {
    try {
        restored_ = rules_.load(state_);
        return std::nullopt;
    } catch (const FieldError& error) {
        return Divergence{.check = "restored",
                          .tick = tick(),
                          .summary = "the state saves but does not load, so nobody could join:",
                          .left_name = "saved",
                          .right_name = "loaded",
                          .diff = {{{error.field(), "yes", "no", error.cause()}}, 1}};
    }
}

std::optional<Divergence> Trials::examine_snapshot() {
    Divergence divergence{.check = "serialize", .tick = tick(), .likely_cause = branching_serialize};
    try {
        static_cast<void>(layout_->read(state_));
        if (!game_.save_by_field) return std::nullopt;
        game_.save_by_field(*reference_, scratch_);
        if (scratch_ == state_) return std::nullopt;
        divergence.summary = "saving field by field gives other bytes than saving in blocks";
        divergence.left_name = "blocks";
        divergence.right_name = "fields";
        divergence.diff = diff_states(rules_.info().state, state_, scratch_);
    } catch (const DecodeError&) {
        if (auto unloadable = load_snapshot()) return unloadable;
        divergence.summary = "serialize lists other members than it does for a new game";
    }
    return divergence;
}

}  // namespace instep::detail
