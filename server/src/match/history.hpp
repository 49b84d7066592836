#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include <instep/common/recording.hpp>
#include <instep/common/ring.hpp>
#include <instep/common/transfer.hpp>

namespace instep {

/// A state from which a client can start.
struct StartingPoint {
    Tick tick = 0;
    std::shared_future<PackedState> state;
};

/// A sealed turn, whose bytes last until the history next changes.
struct HeldTurn {
    ByteView turn;
    std::uint64_t hash = 0;
};

/// The recent past of a match, for newcomers, delayed spectators and desyncs: every turn since a checkpoint some
/// twenty seconds back, and the very snapshots that were hashed in the last third of a second.
class History {
public:
    /// Starts from the state at tick 0. `delay` is how many ticks spectators stay behind.
    History(const AnySimulation& simulation, Tick delay);

    /// Saves and hashes the state that `turn` led to. Throws `Error` if it is over the size limit.
    void add(const AnySimulation& simulation, ByteView turn);

    [[nodiscard]] ByteView snapshot() const { return snapshots_[snapshots_.size() - 1]; }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    /// Empty if it is no longer held.
    [[nodiscard]] std::optional<HeldTurn> turn_at(Tick tick) const;
    /// Empty if it is no longer held.
    [[nodiscard]] ByteView snapshot_at(Tick tick) const;
    /// From the oldest checkpoint up to `tick`, unless `tick` is older than that.
    [[nodiscard]] std::optional<Recording> recording_up_to(Tick tick, const MatchHeader& header) const;

    /// A state of the last quarter second. Clients that ask at about the same time share one compression.
    [[nodiscard]] StartingPoint recent_start(JobRunner& jobs);
    /// The last checkpoint that a delayed spectator may see.
    [[nodiscard]] StartingPoint delayed_start(JobRunner& jobs);

private:
    struct TurnEnd {
        std::size_t end = 0;
        std::uint64_t hash = 0;
    };

    struct Checkpoint {
        Tick tick = 0;
        std::shared_ptr<const Bytes> snapshot;
        std::shared_future<PackedState> packed;
        /// Those from here to the next checkpoint, end to end.
        Bytes turns;
        std::vector<TurnEnd> ends;
    };

    void save(const AnySimulation& simulation);
    [[nodiscard]] std::shared_ptr<const Bytes> copy_snapshot() const;

    int tick_rate_;
    /// In ticks, as is the delay.
    Tick checkpoint_interval_;
    Tick delay_;
    Tick tick_ = 0;
    std::uint64_t hash_ = 0;
    std::deque<Checkpoint> checkpoints_;
    /// The last is that of `tick_`.
    Ring<Bytes> snapshots_;
    std::size_t snapshot_bytes_ = 0;
    std::optional<StartingPoint> recent_;
};

}  // namespace instep
