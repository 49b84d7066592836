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

    /// For a match that starts with players in its state. Each seat is *unclaimed* until its player comes.
    /// Throws `Error` if there are too few seats.
    void reserve(const std::vector<SeatedPlayer>& players);
    [[nodiscard]] std::vector<Seat> unclaimed() const;
    /// Their players leave in the next turn.
    void give_up(const std::vector<Seat>& unclaimed);
    /// For a player of an earlier run of the server, who is not connected.
    void restore(Seat seat, const Identity& identity, std::uint64_t consumed);

    /// The wanted seat, or else the player's own unclaimed one, or else the lowest free one. Empty if it is taken.
    [[nodiscard]] std::optional<Seat> take(Identity identity, std::optional<Seat> wanted);
    void drop_inputs(Seat seat);
    /// The seat is free again once its last inputs, and then its leave, are in turns.
    void release(Seat seat);
    void set_connected(Seat seat, bool connected) { slots_[seat]->connected = connected; }

    /// False if the seat has too many inputs waiting.
    [[nodiscard]] bool add_input(Seat seat, Tick tick, ByteView input, LocalTime now);
    [[nodiscard]] const InputQueue& inputs(Seat seat) const { return slots_[seat]->inputs; }

    [[nodiscard]] std::size_t count() const { return slots_.size(); }
    [[nodiscard]] bool empty() const;
    /// Those that are claimed and not being given up.
    [[nodiscard]] std::size_t held_count() const;
    [[nodiscard]] std::size_t connected_count() const;

    /// Replaces `consumed` with each seat's `InputQueue::consumed`, up to the last that is taken.
    void list_consumed(std::vector<std::uint64_t>& consumed) const;

    /// The match's clock starts, so no seat has been waiting for an input yet.
    void start(LocalTime now);
    /// Adds the seats' entries to the turn for the next tick of `simulation`. `skipped` is that of the `Epoch`.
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
        bool is_unclaimed = false;
        /// True for a saved seat until the match starts, so that its player can leave and come again.
        bool returns_to_unclaimed = false;
    };

    [[nodiscard]] std::optional<Seat> find_seat(const Identity& identity) const;
    void seal_seat(Seat seat, const AnySimulation& simulation, Tick skipped, LocalTime now, Bytes& turn);

    const Rules& rules_;
    /// After this long without an input, a seat's keys come up.
    Duration patience_;
    std::vector<std::unique_ptr<Slot>> slots_;
    /// Who goes first. It moves only when a turn is full, so that nobody is starved.
    std::size_t first_seat_ = 0;
};

}  // namespace instep
