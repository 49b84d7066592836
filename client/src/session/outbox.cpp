#include "outbox.hpp"

#include <algorithm>
#include <string>

#include <instep/sim/error.hpp>

namespace instep {

Outbox::Outbox(const Rules& rules) : rules_{rules}, sent_{rules} {
    append(last_, rules.neutral_input());
}

void Outbox::check(ByteView input) {
    if (input.size() > max_input_bytes) {
        throw Error{"an input takes " + std::to_string(input.size()) + " bytes, and the limit is 1,024"};
    }
    rules_.guess_input(input, guess_);
}

bool Outbox::submit(ByteView input, std::size_t max_waiting) {
    check(input);
    if (has_waiting() && rules_.merge_inputs(waiting_.back(), input)) return true;
    if (waiting_.size() >= max_waiting) return false;
    waiting_.push().assign(input.begin(), input.end());
    return true;
}

bool Outbox::is_repeat_beyond(ByteView input, Tick ticks) {
    check(input);
    // Inputs that are only too large to share a tick are not repeats, and nor are those of a game that never merges.
    const auto is_repeat = [&](ByteView next) {
        if (rules_.merge_inputs(merged_, next)) return false;
        const bool repeats =
            merged_.size() + next.size() <= max_input_bytes && rules_.merge_inputs(merged_, rules_.neutral_input());
        merged_.assign(next.begin(), next.end());
        return repeats;
    };
    merged_.assign(rules_.neutral_input().begin(), rules_.neutral_input().end());
    Tick needed = 1;
    for (std::size_t index = 0; index < sent_.size(); ++index) needed += Tick{is_repeat(sent_[index].input)};
    for (std::size_t index = 0; index < waiting_.size(); ++index) needed += Tick{is_repeat(waiting_[index])};
    return needed >= ticks && is_repeat(input);
}

void Outbox::hold(ByteView input) {
    check(input);
    last_ = guess_;
}

ByteView Outbox::take(Tick tick) {
    if (has_waiting()) {
        last_.swap(waiting_.front());
        waiting_.pop();
    } else {
        rules_.guess_input(last_, last_);
    }
    sent_.push(tick, last_);
    return last_;
}

std::size_t Outbox::confirm(std::uint64_t consumed) {
    const std::uint64_t news = consumed - std::min(consumed, sent_.consumed());
    if (news > sent_.size()) throw DecodeError{"a turn consumes more inputs than were sent"};
    sent_.consume(static_cast<std::size_t>(news));
    return static_cast<std::size_t>(news);
}

std::size_t Outbox::resume(const Welcome& welcome) {
    // After a relaunch the server has counted an earlier run's inputs, and this run goes on from there.
    if (welcome.inputs_received - sent_.consumed() > sent_.size()) sent_.restart_at(welcome.inputs_received);
    confirm(welcome.inputs_consumed);
    if (welcome.inputs_received < sent_.consumed()) throw DecodeError{"more inputs are consumed than received"};
    return static_cast<std::size_t>(welcome.inputs_received - sent_.consumed());
}

}  // namespace instep
