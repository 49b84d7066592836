#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <instep/desync/detail/check.hpp>

#include "checksum_watch.hpp"
#include "inputs.hpp"
#include "state/value.hpp"
#include "trace.hpp"

namespace instep::detail {

/// Selects trials by name.
struct TrialFilter {
    /// Empty for all.
    std::string only;

    [[nodiscard]] bool has(std::string_view trial) const { return only.empty() || only == trial; }
};

/// One match, played by a plain run and by others that each differ from it in one way that must not matter.
class Trials {
public:
    /// `game` and `inputs` must outlive it.
    Trials(const GameUnderTest& game, const MatchInputs& inputs, TrialFilter filter = {});
    ~Trials();

    /// Whether this is the name of one of the runs.
    [[nodiscard]] static bool has_run(std::string_view name);

    /// These give the first way in which the runs now differ. What the plain run throws is passed on.
    [[nodiscard]] std::optional<Divergence> start();
    [[nodiscard]] std::optional<Divergence> step(ByteView turn);
    /// What only the whole match shows.
    [[nodiscard]] std::optional<Divergence> finish() const;

    /// From now on, `observer` takes the steps of the plain run, or else of all the others.
    void observe(bool is_plain_run, StepObserver observer);

    /// All of these are the plain run's.
    [[nodiscard]] Tick tick() const { return plain_->tick(); }
    [[nodiscard]] const Outcome& outcome() const { return outcome_; }
    /// Empty until the first step.
    [[nodiscard]] const Bytes& state_before() const { return before_.state; }
    [[nodiscard]] const std::optional<std::string>& overflow() const { return overflow_; }

    /// Of the last of the other runs to have been advanced.
    [[nodiscard]] const Outcome& other_outcome() const { return other_; }

private:
    struct Run;

    void prepare(Run& run);
    void mispredict(AnySimulation& simulation);
    [[nodiscard]] std::optional<Divergence> advance_each(const auto& advance);
    [[nodiscard]] std::optional<Divergence> advance_other(Run& run, const auto& advance);
    [[nodiscard]] std::optional<Divergence> examine_snapshot();
    [[nodiscard]] std::optional<Divergence> load_snapshot();
    [[nodiscard]] std::optional<Divergence> examine_members() const;

    const GameUnderTest& game_;
    const Rules& rules_;
    const MatchInputs& inputs_;
    TrialFilter filter_;
    std::unique_ptr<const Layout> layout_;
    std::unique_ptr<AnySimulation> plain_;
    std::unique_ptr<AnySimulation> checkpoint_;
    std::vector<Run> runs_;
    /// The plain run's state, loaded again.
    std::unique_ptr<AnySimulation> restored_;
    StepObserver plain_observer_;
    StepObserver other_observer_;

    Outcome before_;
    Outcome outcome_;
    Outcome other_;
    std::optional<std::string> overflow_;
    ChecksumWatch checksums_;
    bool is_shown_ = false;
    bool is_copy_wrong_ = false;
    Bytes scratch_;
};

/// The members of `played` that a snapshot loses, without those that differ between any two loaded games, as an
/// address does.
[[nodiscard]] std::vector<UnsavedMember> lost_members(const GameUnderTest& game, const AnySimulation& played,
                                                      const AnySimulation& loaded, ByteView snapshot);

}  // namespace instep::detail
