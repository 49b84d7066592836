#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <instep/common/ring.hpp>
#include <instep/common/tick_messages.hpp>
#include <instep/common/transfer.hpp>
#include <instep/sim/rules.hpp>

namespace instep {

/// The confirmed state: a snapshot and the sealed turns after it, each checked against the server's hash.
/// The functions that take the server's word throw `DecodeError` if it comes out of order.
class Follower {
public:
    struct Turn {
        Bytes bytes;
        std::uint32_t hash = 0;
        /// The seat's total, as of this turn.
        std::uint64_t consumed = 0;
    };

    enum class Verdict : std::uint8_t { in_sync, desync, unchecked };

    Follower(const Rules& rules, std::optional<Tick> inject_desync) : rules_{rules}, inject_desync_{inject_desync} {}

    /// Null until the first snapshot.
    [[nodiscard]] const AnySimulation* simulation() const { return simulation_.get(); }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }
    /// Of the last step or load.
    [[nodiscard]] const Bytes& snapshot() const { return snapshot_; }
    /// Loaded, and every hash since has matched.
    [[nodiscard]] bool is_sound() const { return phase_ == Phase::in_sync; }

    void restart(Tick tick);
    void on_transfer(const Transfer& transfer) { download_.begin(transfer); }
    void on_chunk(ByteView chunk);
    void add_turn(const TurnUpdate& update, std::uint64_t consumed);

    [[nodiscard]] bool can_load() const { return downloaded_.has_value(); }
    void load(int tick_rate);

    /// How many turns can be simulated now.
    [[nodiscard]] Tick backlog() const { return phase_ == Phase::loading ? 0 : static_cast<Tick>(turns_.size()); }
    [[nodiscard]] const Turn& next_turn() const { return turns_[0]; }
    /// Simulates `next_turn`, which stays valid until a turn is added. After a desync the state goes on, unchecked,
    /// until the repair arrives.
    [[nodiscard]] Verdict step();

    /// True once a backlog of over two seconds has failed to shrink for five.
    [[nodiscard]] bool is_too_slow(LocalTime now);

private:
    enum class Phase : std::uint8_t { loading, in_sync, diverged };

    struct Lag {
        LocalTime since;
        Tick backlog = 0;
    };

    const Rules& rules_;
    std::optional<Tick> inject_desync_;
    Phase phase_ = Phase::loading;
    std::unique_ptr<AnySimulation> simulation_;
    Bytes snapshot_;
    std::uint64_t hash_ = 0;

    Tick awaited_tick_ = 0;
    StateReceiver download_;
    std::optional<PackedState> downloaded_;
    Ring<Turn> turns_;
    std::size_t queued_bytes_ = 0;
    std::optional<Lag> lag_;
};

}  // namespace instep
