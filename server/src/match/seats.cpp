#include "seats.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/detail/encode.hpp>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// An honest client stops at two seconds' worth.
constexpr std::size_t max_waiting_inputs = 1024;
/// A join, a presence and an input, with their heads.
constexpr std::size_t max_seat_bytes = 2 * max_name_bytes + max_player_data_bytes + max_input_bytes + 32;

}  // namespace

Seats::Seats(const Rules& rules, int tick_rate, std::size_t count)
    : rules_{rules}, patience_{std::max<Duration>(250ms, due_time(2, tick_rate).time_since_epoch())}, slots_(count) {}

std::optional<Seat> Seats::take(Identity identity) {
    const auto free = std::ranges::find(slots_, std::unique_ptr<Slot>{});
    if (free == slots_.end()) return std::nullopt;
    *free = std::make_unique<Slot>(Slot{.identity = std::move(identity), .inputs = InputQueue{rules_}});
    return static_cast<Seat>(free - slots_.begin());
}

void Seats::release(Seat seat) {
    Slot& slot = *slots_[seat];
    slot.leaving = true;
    if (!slot.announced && slot.inputs.size() == 0) slots_[seat].reset();
}

bool Seats::add_input(Seat seat, Tick tick, ByteView input, LocalTime now) {
    Slot& slot = *slots_[seat];
    if (slot.inputs.size() == max_waiting_inputs) return false;
    slot.inputs.push(tick, input);
    slot.last_input = now;
    return true;
}

bool Seats::empty() const {
    return std::ranges::none_of(slots_, [](const auto& slot) { return slot != nullptr; });
}

std::size_t Seats::held_count() const {
    return std::ranges::count_if(slots_, [](const auto& slot) { return slot && !slot->leaving; });
}

std::size_t Seats::connected_count() const {
    return std::ranges::count_if(slots_, [](const auto& slot) { return slot && slot->connected && !slot->leaving; });
}

void Seats::seal(const AnySimulation& simulation, Tick skipped, LocalTime now, Bytes& turn) {
    turn.clear();
    for (std::size_t offset = 0; offset < count(); ++offset) {
        const std::size_t index = first_seat_ + offset;
        const auto seat = static_cast<Seat>(index < count() ? index : index - count());
        if (!slots_[seat]) continue;
        if (turn.size() + max_seat_bytes > max_turn_bytes) {
            first_seat_ = seat;
            return;
        }
        seal_seat(seat, simulation, skipped, now, turn);
    }
}

void Seats::seal_seat(Seat seat, const AnySimulation& simulation, Tick skipped, LocalTime now, Bytes& turn) {
    Slot& slot = *slots_[seat];
    if (slot.leaving && slot.inputs.size() == 0) {
        add_entry(turn, {EntryKind::leave, seat});
        slots_[seat].reset();
        return;
    }
    if (!std::exchange(slot.announced, true)) add_entry(turn, {EntryKind::join, seat, encode(slot.identity)});
    if (std::exchange(slot.announced_connected, slot.connected) != slot.connected) {
        add_entry(turn, {EntryKind::presence, seat, encode(slot.connected)});
    }
    if (slot.inputs.size() > 0) {
        slot.inputs.consume(slot.inputs.fold(simulation, skipped, seat, turn));
    } else if (!slot.connected || now - slot.last_input >= patience_) {
        slot.inputs.add_if_news(simulation, seat, rules_.neutral_input(), turn);
    }
}

}  // namespace instep
