#include "feed.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

/// So that a client who is catching up takes no more of one tick than a few others would.
constexpr int max_turns_at_once = 64;
/// So that they fit in a message beside the largest turn.
constexpr std::size_t max_arrivals_at_once = 255;

}  // namespace

Feed::Feed(const Rules& rules, Transport& transport, const Welcome& welcome)
    : rules_{rules}, link_{transport}, down_{welcome.tick_rate}, consumed_reported_{welcome.inputs_consumed} {
    append(last_input_, rules.neutral_input());
    link_.send(welcome);
}

ClientPulse Feed::read_pulse(const Frame& frame, ServerTime arrived) {
    ClientPulse pulse = up_.read(frame);
    link_.acknowledge(pulse.acknowledged);
    unreported_arrivals_.push() = arrived;
    if (pulse.update) {
        ByteView& input = pulse.update->input;
        if (input.empty()) {
            rules_.guess_input(last_input_, last_input_);
        } else {
            rules_.guess_input(input, guess_);  // To decode it before anyone else has to.
            last_input_.assign(input.begin(), input.end());
        }
        input = last_input_;
    }
    return pulse;
}

void Feed::restart(StartingPoint start) {
    link_.send(Restart{start.tick});
    last_tick_sent_ = start.tick;
    state_.emplace(std::move(start.state));
    has_ended_ = false;
}

bool Feed::send_turns(const History& history, Tick until, std::uint64_t consumed, ServerTime now, bool must_send) {
    if (state_) window_.observe(link_.acknowledged(), now);
    if (last_tick_sent_ >= until && must_send) send_pulse(now, std::nullopt);
    for (int count = 0; count < max_turns_at_once && last_tick_sent_ < until; ++count) {
        const std::optional<HeldTurn> sealed = history.turn_at(last_tick_sent_ + 1);
        if (!sealed) return false;
        const bool is_newest = ++last_tick_sent_ == until;
        const std::uint64_t newly_consumed = is_newest ? consumed - std::exchange(consumed_reported_, consumed) : 0;
        send_pulse(now, TurnUpdate{newly_consumed, static_cast<std::uint32_t>(sealed->hash), sealed->turn});
    }
    return true;
}

void Feed::send_pulse(ServerTime now, std::optional<TurnUpdate> update) {
    pulse_.acknowledged = link_.take_acknowledgement();
    pulse_.sent = now;
    pulse_.update = update;
    pulse_.arrivals.clear();
    for (; !unreported_arrivals_.empty() && pulse_.arrivals.size() < max_arrivals_at_once; unreported_arrivals_.pop()) {
        pulse_.arrivals.push_back(unreported_arrivals_.front());
    }
    link_.send(down_.write(pulse_));
}

void Feed::send_end(const std::string& text) {
    if (!std::exchange(has_ended_, true)) link_.send(End{text});
}

void Feed::flush() {
    if (state_) {
        if (state_->send_some(link_, window_.bytes())) state_.reset();
        state_end_ = link_.sent();
    }
    link_.flush();
}

std::uint64_t Feed::backlog() const {
    const std::uint64_t excused =
        std::min(state_end_, link_.acknowledged() + window_.bytes() + 2 * StateSender::chunk_bytes);
    return link_.sent() - std::max(link_.acknowledged(), excused);
}

}  // namespace instep
