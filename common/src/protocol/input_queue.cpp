#include "input_queue.hpp"

#include <algorithm>

#include <instep/sim/detail/turn.hpp>

namespace instep {

void InputQueue::push(Tick tick, ByteView input) {
    Entry& entry = entries_.push();
    entry.tick = tick;
    entry.input.assign(input.begin(), input.end());
}

void InputQueue::consume(std::size_t count) {
    entries_.pop(count);
    consumed_ += count;
}

void InputQueue::restart_at(std::uint64_t consumed) {
    entries_.clear();
    consumed_ = consumed;
}

void InputQueue::make_all_due() {
    for (std::size_t index = 0; index < size(); ++index) entries_[index].tick = 0;
}

std::size_t InputQueue::fold(const AnySimulation& simulation, Tick skipped, Seat seat, Bytes& turn, std::size_t first) {
    const Tick clock_tick = simulation.tick() + 1 + skipped;
    const auto is_due = [&](std::size_t index) { return index < size() && entries_[index].tick <= clock_tick; };
    if (!is_due(first)) return 0;

    std::size_t next = first + 1;
    ByteView input = entries_[first].input;
    if (is_due(next)) {
        merged_ = entries_[first].input;
        while (is_due(next) && rules_->merge_inputs(merged_, entries_[next].input)) ++next;
        input = merged_;
    }
    add_if_news(simulation, seat, input, turn);
    return next - first;
}

void InputQueue::add_if_news(const AnySimulation& simulation, Seat seat, ByteView input, Bytes& turn) {
    simulation.guess_input(seat, guess_);
    if (!std::ranges::equal(input, guess_)) add_entry(turn, {EntryKind::input, seat, input});
}

}  // namespace instep
