#pragma once

#include <cstddef>
#include <cstdint>

#include <instep/sim/detail/rules.hpp>

#include "ring.hpp"

namespace instep {

/// One seat's inputs that are in no turn yet. The server seals turns from its queue, and the client predicts them from
/// its own copy with this same code, so that a late shot does not vanish and reappear.
class InputQueue {
public:
    struct Entry {
        /// A clock tick: see `Epoch`.
        Tick tick = 0;
        Bytes input;
    };

    /// `rules` must outlive the queue.
    explicit InputQueue(const Rules& rules) : rules_{&rules} {}

    /// `input` must be valid, and `tick` not before the last one pushed.
    void push(Tick tick, ByteView input);
    /// Drops the oldest `count`, which a turn has taken.
    void consume(std::size_t count);
    /// Empties the queue and counts on from `consumed`.
    void restart_at(std::uint64_t consumed);
    void make_all_due();

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] const Entry& operator[](std::size_t index) const { return entries_[index]; }
    /// How many inputs have ever been consumed.
    [[nodiscard]] std::uint64_t consumed() const { return consumed_; }

    /// From input number `first` on, merges as many as the game allows of those that are due on the next tick of
    /// `simulation`, and adds the result to `turn`. Returns how many it merged. `skipped` is that of the `Epoch`.
    [[nodiscard]] std::size_t fold(const AnySimulation& simulation, Tick skipped, Seat seat, Bytes& turn,
                                   std::size_t first = 0);

    /// Adds `input` to `turn`, unless it is what the simulation would guess anyway.
    void add_if_news(const AnySimulation& simulation, Seat seat, ByteView input, Bytes& turn);

private:
    const Rules* rules_;
    Ring<Entry> entries_;
    std::uint64_t consumed_ = 0;
    Bytes merged_;
    Bytes guess_;
};

}  // namespace instep
