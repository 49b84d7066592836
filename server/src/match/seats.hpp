#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <instep/common/detail/time.hpp>
#include <instep/sim/detail/turn.hpp>

#include "protocol/input_queue.hpp"

namespace instep {

/// Who has which seat and what they have sent. It turns the difference between that and what the simulation knows into
/// the next turn.
class Seats {
public:
    Seats(const Rules& rules, int tick_rate, std::size_t count);

    /// The lowest free seat, if there is one.
    [[nodiscard]] std::optional<Seat> take(Identity identity);
    /// The seat is free again once its last inputs, and then its leave, are in turns.
    void release(Seat seat);
    void set_connected(Seat seat, bool connected) { slots_[seat]->connected = connected; }

    /// False if the seat has too many inputs waiting.
    [[nodiscard]] bool add_input(Seat seat, Tick tick, ByteView input, LocalTime now);
    [[nodiscard]] const InputQueue& inputs(Seat seat) const { return slots_[seat]->inputs; }

    [[nodiscard]] std::size_t count() const { return slots_.size(); }
    [[nodiscard]] bool empty() const;
    /// Those that are taken and not being given up.
    [[nodiscard]] std::size_t held_count() const;
    [[nodiscard]] std::size_t connected_count() const;

    /// Replaces `turn` with the one for the next tick of `simulation`. `skipped` is that of the `Epoch`.
    void seal(const AnySimulation& simulation, Tick skipped, LocalTime now, Bytes& turn);

private:
    struct Slot {
        Identity identity;
        InputQueue inputs;
        LocalTime last_input;
        bool connected = true;
        bool leaving = false;
        /// As the simulation knows them.
        bool announced = false;
        bool announced_connected = true;
    };

    void seal_seat(Seat seat, const AnySimulation& simulation, Tick skipped, LocalTime now, Bytes& turn);

    const Rules& rules_;
    /// After this long without an input, a seat's keys come up.
    Duration patience_;
    std::vector<std::unique_ptr<Slot>> slots_;
    /// Who goes first. It moves only when a turn is full, so that nobody is starved.
    std::size_t first_seat_ = 0;
};

}  // namespace instep
