#include "downlink.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

/// So that a client who is catching up takes no more of one tick than a few others would.
constexpr int max_turns_at_once = 64;
/// So that they fit in a message beside the largest turn.
constexpr std::size_t max_arrivals_at_once = 255;
/// Enough for 20 Mbit/s at a round trip of 100 ms.
constexpr std::size_t first_window = std::size_t{256} << 10U;
constexpr std::size_t result_part_bytes = max_message_bytes / 2;

}  // namespace

Downlink::Downlink(const Rules& rules, Transport& transport, const Welcome& welcome)
    : rules_{rules},
      link_{transport},
      down_{welcome.tick_rate},
      consumed_reported_{welcome.inputs_consumed},
      window_{first_window} {
    append(last_input_, rules.neutral_input());
    link_.send(welcome);
}

ClientPulse Downlink::read_pulse(const Frame& frame, ServerTime arrived) {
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

void Downlink::restart(Tick tick) {
    link_.send(Restart{tick});
    last_tick_sent_ = tick;
    state_.reset();
    has_sent_end_ = false;
}

std::size_t Downlink::send_state(const std::shared_ptr<const PackedState>& state, LocalTime now) {
    if (!state_) state_.emplace(state);
    window_.observe(link_, now);
    const std::size_t before = state_->bytes_sent();
    const bool is_whole = state_->send_some(link_, window_);
    const std::size_t sent = state_->bytes_sent();
    if (sent > before) excused_until_ = link_.sent();
    if (is_whole) state_.reset();
    return sent;
}

bool Downlink::send_turns(const History& history, Tick until, std::uint64_t consumed, std::uint64_t max_backlog,
                          ServerTime now) {
    if (has_sent_end_) return true;
    // They also leave half of the window to a state.
    const std::uint64_t catch_up_window = std::min<std::uint64_t>(max_backlog, window_.bytes()) / 2;
    const bool is_catching_up = until - last_tick_sent_ > 1;
    for (int count = 0; count < max_turns_at_once && last_tick_sent_ < until; ++count) {
        if (is_catching_up && backlog() > catch_up_window) break;
        const std::optional<HeldTurn> sealed = history.turn_at(last_tick_sent_ + 1);
        if (!sealed) return false;
        const bool is_newest = ++last_tick_sent_ == until;
        const std::uint64_t newly_consumed = is_newest ? consumed - std::exchange(consumed_reported_, consumed) : 0;
        send_pulse(now, TurnUpdate{newly_consumed, static_cast<std::uint32_t>(sealed->hash), sealed->turn});
    }
    return true;
}

void Downlink::send_pulse(ServerTime now, std::optional<TurnUpdate> update) {
    pulse_.acknowledged = link_.take_acknowledgement();
    pulse_.sent = now;
    pulse_.update = update;
    pulse_.arrivals.clear();
    for (; !unreported_arrivals_.empty() && pulse_.arrivals.size() < max_arrivals_at_once; unreported_arrivals_.pop()) {
        pulse_.arrivals.push_back(unreported_arrivals_.front());
    }
    link_.send(down_.write(pulse_));
}

void Downlink::send_end(const MatchEnding& ending, const std::optional<Bytes>& result) {
    if (std::exchange(has_sent_end_, true)) return;
    for (ByteView rest = result ? ByteView{*result} : ByteView{}; !rest.empty();) {
        const ByteView part = rest.first(std::min(rest.size(), result_part_bytes));
        link_.send(ResultPart{{part.begin(), part.end()}});
        rest = rest.subspan(part.size());
    }
    link_.send(End{to_string(ending), ending.cause});
    excused_until_ = link_.sent();
}

std::uint64_t Downlink::backlog() const {
    return link_.sent() - std::max(link_.acknowledged(), excused_until_);
}

}  // namespace instep
