#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <instep/desync/detail/check.hpp>

#include "inputs.hpp"
#include "state/value.hpp"

namespace instep::detail {

/// One match, played by a reference run and by others that each differ from it in one way that must not matter.
class Trials {
public:
    /// Both arguments must outlive it.
    Trials(const GameUnderTest& game, const MatchInputs& inputs);
    ~Trials();

    /// These give the first way in which the runs now differ. What the reference run throws is passed on.
    [[nodiscard]] std::optional<Divergence> start();
    [[nodiscard]] std::optional<Divergence> step(ByteView turn);

    [[nodiscard]] Tick tick() const { return reference_->tick(); }
    /// The reference run's.
    [[nodiscard]] const Bytes& state() const { return state_; }

private:
    struct Run;

    void prepare(Run& run);
    void mispredict(AnySimulation& simulation);
    [[nodiscard]] std::optional<Divergence> advance_each(const auto& advance);
    [[nodiscard]] std::optional<Divergence> examine_snapshot();
    [[nodiscard]] std::optional<Divergence> load_snapshot();

    const GameUnderTest& game_;
    const Rules& rules_;
    const MatchInputs& inputs_;
    std::unique_ptr<const Layout> layout_;
    std::unique_ptr<AnySimulation> reference_;
    std::unique_ptr<AnySimulation> checkpoint_;
    std::vector<Run> runs_;
    /// `state_`, loaded again.
    std::unique_ptr<AnySimulation> restored_;
    Bytes state_;
    Bytes scratch_;
};

}  // namespace instep::detail
