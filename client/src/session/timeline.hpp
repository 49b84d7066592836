#pragma once

#include <optional>

#include <instep/client/session.hpp>

#include "clock_estimate.hpp"
#include "delay_monitor.hpp"
#include "lead_control.hpp"
#include "protocol/messages.hpp"
#include "protocol/ring.hpp"
#include "protocol/tick_messages.hpp"
#include "tick_pacer.hpp"

namespace instep {

/// Turns the stamps on pulses into this client's sense of time: the match time, when each input should leave, and,
/// without prediction, when each sealed turn should be shown.
class Timeline {
public:
    /// `paces_turns` asks for sealed turns to be played at an even pace.
    Timeline(const Welcome& welcome, bool paces_turns);

    /// Throws `DecodeError`.
    void set_epoch(const Epoch& epoch);
    /// How many clock ticks the server has skipped. Both pacers count clock ticks, so a skip does not disturb them.
    [[nodiscard]] Tick skipped() const { return skipped_; }
    [[nodiscard]] bool has_started() const { return epoch_.has_value(); }
    [[nodiscard]] bool is_paused() const { return paused_at_.has_value(); }
    /// Starts afresh for a server that has restarted. Only the statistics stay.
    void restart(const Welcome& welcome);
    /// The streams started afresh, so no arrival will be reported for what was sent.
    void forget_sent() { sent_.clear(); }

    /// Notes a pulse that is no input, or an input that is sent again.
    void add_sent_pulse(LocalTime now) { sent_.push() = {now}; }
    /// The clock tick for which an input must be sent now, if any. It is noted as sent, if `will_send`.
    [[nodiscard]] std::optional<Tick> take_input_tick(LocalTime now, bool will_send);
    /// `is_excused` says that the link is not to blame if the pulse is late: this process was not running, or a
    /// snapshot was in the way. Throws `DecodeError`.
    void add_received(const ServerPulse& pulse, LocalTime now, bool is_excused);
    /// The last tick that should be showing. Empty if turns are not paced, or cannot be yet.
    [[nodiscard]] std::optional<Tick> playout_tick(LocalTime now);

    [[nodiscard]] std::optional<MatchTime> match_time(LocalTime now);
    [[nodiscard]] const TickPacer& input_pacer() const { return input_pacer_; }
    [[nodiscard]] const TickPacer& playout_pacer() const { return playout_pacer_; }
    /// Whether an input goes out on every tick. Each also serves as a pulse.
    [[nodiscard]] bool is_sending_inputs() const { return has_seat_ && is_running() && !is_paused(); }
    [[nodiscard]] LocalTime next_deadline() const;
    [[nodiscard]] Duration round_trip() const { return clock_.round_trip(); }
    [[nodiscard]] const DelayMonitor& delays() const { return delays_; }
    void add_to(SessionStats& stats) const;

private:
    struct Sent {
        LocalTime at;
        /// 0 unless it is an input on its first way.
        Tick tick = 0;
        /// When it would have left had the timer been exact.
        ServerTime meant_at;
    };

    [[nodiscard]] bool is_running() const { return epoch_ && lead_; }
    /// With the skipped time left in.
    [[nodiscard]] MatchTime to_match_time(ServerTime time) const { return MatchTime{time - epoch_.value()}; }
    void add_input_arrival(const Sent& input, ServerTime arrived);

    int tick_rate_;
    bool has_seat_;
    bool paces_turns_;
    Duration turn_delay_;

    ClockEstimate clock_;
    std::optional<ServerTime> epoch_;
    Tick skipped_ = 0;
    std::optional<Tick> paused_at_;
    /// Made once the clock is ready, since they start from its round trip.
    std::optional<LeadControl> lead_;
    std::optional<LeadControl> playout_;
    TickPacer input_pacer_;
    TickPacer playout_pacer_;

    Ring<Sent> sent_;
    ServerTime last_stamp_;
    LocalTime server_resumed_at_ = LocalTime::min();
    DelayMonitor delays_;
    SessionStats stats_;
};

}  // namespace instep
