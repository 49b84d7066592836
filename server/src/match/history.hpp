#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <instep/common/recording.hpp>

#include "protocol/ring.hpp"

namespace instep {

/// A sealed turn, whose bytes last until the history next changes.
struct HeldTurn {
    ByteView turn;
    std::uint64_t hash = 0;
};

/// A state and the turns after it, taken out of a history for a job to work on.
struct Excerpt {
    Tick first_tick = 0;
    std::shared_ptr<const Bytes> snapshot;
    std::vector<SealedTurn> turns;

    [[nodiscard]] Tick last_tick() const { return first_tick + std::ssize(turns); }
    /// The state after the last turn. Null if the game throws, if re-simulating does not lead to the hash that was
    /// sealed, or if `is_wanted` turns false on the way.
    [[nodiscard]] std::shared_ptr<const Bytes> resimulate(const Rules& rules,
                                                          const std::function<bool()>& is_wanted) const;
};

/// The recent past of a match, for newcomers, delayed spectators and desyncs: every turn since a checkpoint some
/// twenty seconds before what spectators see, and the very snapshots that were hashed in the last third of a second.
class History {
public:
    /// A long delay costs at most this much in checkpoints, which are then further apart, and as much again in turns.
    static constexpr std::size_t max_delay_bytes = std::size_t{64} << 20U;

    /// Starts from this state. `delay` is how many ticks spectators stay behind.
    History(const AnySimulation& simulation, Tick delay);

    /// Saves and hashes the state that `turn` led to. Throws `Error` if it is over the size limit.
    void add(const AnySimulation& simulation, ByteView turn);

    [[nodiscard]] Tick first_tick() const { return spans_.front().tick; }
    [[nodiscard]] Tick tick() const { return tick_; }
    /// Empty between checkpoints if the state has an engine, since that is hashed without being saved.
    [[nodiscard]] ByteView snapshot() const {
        return snapshots_.empty() ? ByteView{} : snapshots_[snapshots_.size() - 1];
    }
    /// Of the last that was saved.
    [[nodiscard]] std::size_t snapshot_size() const { return snapshot_size_; }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    /// Empty if it is no longer held.
    [[nodiscard]] std::optional<HeldTurn> turn_at(Tick tick) const;
    /// The last tick up to `tick` whose state is held, or else the first tick.
    [[nodiscard]] Tick last_state_up_to(Tick tick) const;
    /// From `last_state_up_to(from)` to `to`, which must be from `first_tick` to `tick`.
    [[nodiscard]] Excerpt excerpt(Tick from, Tick to) const;
    /// What a desync report holds: at least twenty seconds, if the match is that old.
    [[nodiscard]] Excerpt lead_up_to(Tick tick) const;

private:
    struct TurnEnd {
        std::size_t end = 0;
        std::uint64_t hash = 0;
    };

    /// Ten seconds of the match.
    struct Span {
        Tick tick = 0;
        /// The state at `tick`. Only the first span and the last few are sure to have one.
        std::shared_ptr<const Bytes> checkpoint;
        /// End to end.
        Bytes turns;
        std::vector<TurnEnd> ends;
    };

    void save(const AnySimulation& simulation, bool needs_snapshot);
    void start_span();
    void thin_checkpoints();
    void drop_old_spans();
    [[nodiscard]] Tick first_snapshot_tick() const { return tick_ + 1 - static_cast<Tick>(snapshots_.size()); }
    [[nodiscard]] const Span& checkpoint_up_to(Tick tick) const;

    int tick_rate_;
    /// In ticks, as is the delay.
    Tick span_length_;
    Tick delay_;
    Tick tick_;
    std::uint64_t hash_ = 0;
    std::deque<Span> spans_;
    /// The last is that of `tick_`.
    Ring<Bytes> snapshots_;
    std::size_t snapshot_bytes_ = 0;
    std::size_t snapshot_size_ = 0;
    Bytes hashed_;
};

}  // namespace instep
