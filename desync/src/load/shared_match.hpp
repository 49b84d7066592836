#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <instep/sim/detail/rules.hpp>

namespace instep {

/// The one simulation that the load's clients of a match share. Whichever of them gets a turn first applies it.
class SharedMatch {
public:
    explicit SharedMatch(std::string name) : name_{std::move(name)} {}

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Null until a client has received a snapshot.
    [[nodiscard]] const AnySimulation* simulation() const { return simulation_.get(); }
    [[nodiscard]] bool has_reached(Tick tick) const { return simulation_ && simulation_->tick() >= tick; }

    void load(std::unique_ptr<AnySimulation> simulation) {
        if (!has_reached(simulation->tick())) simulation_ = std::move(simulation);
    }

    /// Needs `has_reached(tick - 1)`. False the first time that the hash differs.
    [[nodiscard]] bool apply(Tick tick, ByteView turn, std::uint32_t hash) {
        if (has_reached(tick)) return true;
        simulation_->step(turn);
        return static_cast<std::uint32_t>(simulation_->hash(snapshot_)) == hash || std::exchange(has_diverged_, true);
    }

private:
    std::string name_;
    std::unique_ptr<AnySimulation> simulation_;
    Bytes snapshot_;
    bool has_diverged_ = false;
};

}  // namespace instep
