#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <instep/sim/detail/rules.hpp>

#include "pace_check.hpp"
#include "protocol/ring.hpp"
#include "protocol/tick_messages.hpp"
#include "protocol/transfer.hpp"

namespace instep {

/// The confirmed state: a snapshot and the sealed turns after it, each checked against the server's hash.
/// The functions that take the server's word throw `DecodeError` if it comes out of order.
class ConfirmedState {
public:
    struct Turn {
        Bytes bytes;
        std::uint32_t hash = 0;
        /// The seat's total, as of this turn.
        std::uint64_t consumed = 0;
    };

    enum class Verdict : std::uint8_t { in_sync, desync, unchecked };

    ConfirmedState(const Rules& rules, std::optional<Tick> inject_desync)
        : rules_{rules}, inject_desync_{inject_desync} {}

    /// Null until the first snapshot.
    [[nodiscard]] const AnySimulation* simulation() const { return simulation_.get(); }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }
    /// Of the step that gave a desync.
    [[nodiscard]] const Bytes& snapshot() const { return snapshot_; }
    /// Loaded, and every hash since has matched.
    [[nodiscard]] bool is_sound() const { return phase_ == Phase::in_sync; }
    [[nodiscard]] bool is_loading() const { return phase_ == Phase::loading; }
    /// A hash has differed, and no snapshot has been loaded since.
    [[nodiscard]] bool has_diverged() const { return has_diverged_; }

    /// Forgets the turns, and waits for a snapshot: that of `tick`, if it has been announced.
    void restart(std::optional<Tick> tick);
    void on_transfer(const Transfer& transfer) { download_.begin(transfer); }
    void on_chunk(ByteView chunk);
    void add_turn(const TurnUpdate& update, std::uint64_t consumed);

    [[nodiscard]] bool can_load() const { return downloaded_.has_value(); }
    void load(int tick_rate);

    /// How many turns can be simulated now.
    [[nodiscard]] Tick backlog() const { return can_step() ? static_cast<Tick>(turns_.size()) : 0; }
    [[nodiscard]] const Turn& next_turn() const { return turns_[0]; }
    /// Simulates `next_turn`, which stays valid until a turn is added. After a desync the state goes on, unchecked,
    /// until the repair arrives or the game ends or throws.
    [[nodiscard]] Verdict step();

    [[nodiscard]] bool is_too_slow(LocalTime now);

private:
    enum class Phase : std::uint8_t { loading, in_sync, diverged, halted };

    [[nodiscard]] bool can_step() const { return phase_ == Phase::in_sync || phase_ == Phase::diverged; }
    void step_diverged(ByteView turn);

    const Rules& rules_;
    std::optional<Tick> inject_desync_;
    Phase phase_ = Phase::loading;
    std::unique_ptr<AnySimulation> simulation_;
    bool has_diverged_ = false;
    Bytes snapshot_;
    std::uint64_t hash_ = 0;

    std::optional<Tick> awaited_tick_;
    StateReceiver download_;
    std::optional<PackedState> downloaded_;
    Ring<Turn> turns_;
    std::size_t queued_bytes_ = 0;
    PaceCheck pace_;
};

}  // namespace instep
