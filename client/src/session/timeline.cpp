#include "timeline.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/messages.hpp"

namespace instep {
namespace {

/// A longer gap between the server's stamps, beyond the usual, means that the server was not running.
constexpr std::chrono::milliseconds server_pause{20};
/// What waited out a pause this long says nothing about the link, and would mislead an estimate that has few samples.
constexpr std::chrono::seconds long_server_pause{1};
/// Two ticks at 60 Hz.
constexpr std::chrono::milliseconds late_turn{33};

}  // namespace

Timeline::Timeline(const Welcome& welcome, bool paces_turns)
    : tick_rate_{welcome.tick_rate},
      has_seat_{welcome.seat.has_value()},
      paces_turns_{paces_turns},
      turn_delay_{due_time(welcome.delay_ticks, tick_rate_).time_since_epoch()},
      input_pacer_{tick_rate_},
      playout_pacer_{tick_rate_} {}

void Timeline::set_epoch(const Epoch& epoch) {
    const auto is_possible = [this](Tick ticks) { return ticks >= 0 && ticks / tick_rate_ <= max_match_seconds; };
    if (epoch.server_ns / std::nano::den > max_match_seconds || !is_possible(epoch.skipped) ||
        !is_possible(epoch.paused_at.value_or(0))) {
        throw DecodeError{"the epoch is out of range"};
    }
    epoch_ = ServerTime{Duration{epoch.server_ns}};
    skipped_ = epoch.skipped;
    paused_at_ = epoch.paused_at;
}

void Timeline::restart(const Welcome& welcome) {
    const SessionStats stats = stats_;
    *this = Timeline{welcome, paces_turns_};
    stats_ = stats;
}

std::optional<Tick> Timeline::take_input_tick(LocalTime now, bool will_send) {
    if (!is_sending_inputs() || now < input_pacer_.next_due()) return std::nullopt;
    const ServerTime server_now = clock_.read(now);
    const auto lateness = input_pacer_.advance(to_match_time(server_now) + lead_.value().read(now), now);
    if (!lateness || !will_send) return std::nullopt;
    sent_.push() = {now, input_pacer_.tick(), server_now - *lateness};
    return input_pacer_.tick();
}

void Timeline::add_received(const ServerPulse& pulse, LocalTime now, bool is_excused) {
    if (pulse.arrivals.size() > sent_.size()) throw DecodeError{"an arrival is reported for a pulse that was not sent"};
    const Duration usual_gap = std::min(due_time(1, tick_rate_).time_since_epoch(), longest_pulse_gap);
    const Duration gap = pulse.sent - std::exchange(last_stamp_, pulse.sent);
    const bool server_was_away = gap > usual_gap + server_pause;
    if (gap > long_server_pause && clock_.ready()) server_resumed_at_ = now;

    for (const ServerTime arrived : pulse.arrivals) {
        const Sent& sent = sent_.front();
        if (sent.at >= server_resumed_at_) clock_.add_upstream(sent.at, arrived);
        delays_.add_upstream(arrived.time_since_epoch() - sent.at.time_since_epoch(), server_was_away || is_excused,
                             now);
        if (sent.tick != 0) add_input_arrival(sent, arrived);
        sent_.pop();
    }
    clock_.add_downstream(pulse.sent, now);
    delays_.add_downstream(now.time_since_epoch() - pulse.sent.time_since_epoch(), is_excused, now);
    if (pulse.update && !is_excused) {
        ++stats_.turns;
        if (delays_.downstream_delay() > late_turn) ++stats_.late_turns;
    }

    if (!lead_ && clock_.ready()) {
        lead_.emplace(tick_rate_, clock_.round_trip() / 2);
        playout_.emplace(tick_rate_, clock_.round_trip() / 2);
    }
    if (playout_ && paces_turns_) playout_->add(clock_.read(now) - pulse.sent);
}

void Timeline::add_input_arrival(const Sent& input, ServerTime arrived) {
    if (input.at >= server_resumed_at_) lead_.value().add(arrived - input.meant_at);
    const Duration slack = due_time(input.tick, tick_rate_) - to_match_time(arrived);
    ++stats_.inputs;
    if (slack < Duration{}) {
        ++stats_.late_inputs;
    } else {
        stats_.slack += std::min(slack, LeadControl::max_lead);
    }
}

std::optional<Tick> Timeline::playout_tick(LocalTime now) {
    if (!paces_turns_ || !is_running()) return std::nullopt;
    if (now >= playout_pacer_.next_due()) {
        std::ignore =
            playout_pacer_.advance(to_match_time(clock_.read(now)) - turn_delay_ - playout_.value().read(now), now);
    }
    return playout_pacer_.tick() - skipped_;
}

std::optional<MatchTime> Timeline::match_time(LocalTime now) {
    if (!is_running()) return std::nullopt;
    if (paused_at_) return due_time(*paused_at_, tick_rate_);
    return to_match_time(clock_.read(now)) - due_time(skipped_, tick_rate_).time_since_epoch();
}

LocalTime Timeline::next_deadline() const {
    if (!is_running()) return never;
    return std::min(is_sending_inputs() ? input_pacer_.next_due() : never,
                    paces_turns_ ? playout_pacer_.next_due() : never);
}

void Timeline::add_to(SessionStats& stats) const {
    stats.inputs = stats_.inputs;
    stats.late_inputs = stats_.late_inputs;
    stats.slack = stats_.slack;
    stats.turns = stats_.turns;
    stats.late_turns = stats_.late_turns;
    stats.round_trip = round_trip();
}

}  // namespace instep
