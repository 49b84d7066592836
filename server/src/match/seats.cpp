#include "seats.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/detail/encode.hpp>
#include <instep/sim/error.hpp>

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

void Seats::reserve(const std::vector<SeatedPlayer>& players) {
    for (const SeatedPlayer& player : players) {
        if (player.seat >= count()) {
            throw Error{"the saved match needs max-players of at least " + std::to_string(players.back().seat + 1)};
        }
        slots_[player.seat] = std::make_unique<Slot>(Slot{.identity = player.identity,
                                                          .inputs = InputQueue{rules_},
                                                          .connected = false,
                                                          .announced = true,
                                                          .announced_connected = player.connected,
                                                          .is_unclaimed = true,
                                                          .returns_to_unclaimed = true});
    }
}

std::vector<Seat> Seats::unclaimed() const {
    std::vector<Seat> seats;
    for (std::size_t seat = 0; seat < count(); ++seat) {
        if (slots_[seat] && slots_[seat]->is_unclaimed) seats.push_back(static_cast<Seat>(seat));
    }
    return seats;
}

void Seats::give_up(const std::vector<Seat>& unclaimed) {
    for (const Seat seat : unclaimed) {
        slots_[seat]->is_unclaimed = false;
        slots_[seat]->leaving = true;
    }
}

void Seats::restore(Seat seat, const Identity& identity, std::uint64_t consumed) {
    Slot& slot = *slots_[take(identity, seat).value()];
    slot.inputs.restart_at(consumed);
    slot.connected = slot.returns_to_unclaimed = false;
}

std::optional<Seat> Seats::find_seat(const Identity& identity) const {
    auto found = std::ranges::find_if(slots_, [&](const auto& slot) {
        return slot && slot->is_unclaimed && slot->identity.id == identity.id &&
               (!identity.id.empty() || slot->identity.name == identity.name);
    });
    if (found == slots_.end()) found = std::ranges::find(slots_, std::unique_ptr<Slot>{});
    return found == slots_.end() ? std::nullopt : std::optional{static_cast<Seat>(found - slots_.begin())};
}

std::optional<Seat> Seats::take(Identity identity, std::optional<Seat> wanted) {
    const std::optional<Seat> seat = wanted ? wanted : find_seat(identity);
    if (!seat || *seat >= count()) return std::nullopt;
    std::unique_ptr<Slot>& slot = slots_[*seat];
    if (slot && !std::exchange(slot->is_unclaimed, false)) return std::nullopt;
    if (!slot) slot = std::make_unique<Slot>(Slot{.identity = std::move(identity), .inputs = InputQueue{rules_}});
    slot->connected = true;
    return seat;
}

void Seats::drop_inputs(Seat seat) {
    InputQueue& inputs = slots_[seat]->inputs;
    inputs.consume(inputs.size());
}

void Seats::release(Seat seat) {
    Slot& slot = *slots_[seat];
    if (slot.returns_to_unclaimed) {
        slot.is_unclaimed = true;
        slot.connected = false;
        return;
    }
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
    return std::ranges::count_if(slots_,
                                 [](const auto& slot) { return slot && !slot->leaving && !slot->is_unclaimed; });
}

std::size_t Seats::connected_count() const {
    return std::ranges::count_if(slots_, [](const auto& slot) { return slot && slot->connected && !slot->leaving; });
}

void Seats::list_consumed(std::vector<std::uint64_t>& consumed) const {
    consumed.clear();
    for (std::size_t seat = 0; seat < count(); ++seat) {
        if (!slots_[seat]) continue;
        consumed.resize(seat);
        consumed.push_back(slots_[seat]->inputs.consumed());
    }
}

void Seats::start(LocalTime now) {
    for (const auto& slot : slots_) {
        if (!slot) continue;
        slot->last_input = now;
        slot->returns_to_unclaimed = false;
    }
}

void Seats::seal(const AnySimulation& simulation, Tick skipped, LocalTime now, Bytes& turn) {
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
