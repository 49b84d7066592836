#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include <instep/server/match.hpp>

#include "history.hpp"
#include "protocol/messages.hpp"
#include "protocol/tick_messages.hpp"
#include "seats.hpp"

namespace instep {

/// Turns the seats' inputs into turns on the match's clock, and steps the game with them. It knows nothing of
/// connections, and it alone changes the match's phase.
class Sequencer {
public:
    /// The references must outlive it. Throws `Error` for bad options, and whatever the game throws as it starts.
    Sequencer(const Rules& rules, const MatchOptions& options, MatchObserver& observer, LocalTime now);

    [[nodiscard]] const MatchHeader& header() const { return header_; }
    [[nodiscard]] const MatchStatus& status() const { return status_; }
    [[nodiscard]] const AnySimulation& simulation() const { return *simulation_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] Seats& seats() { return seats_; }
    [[nodiscard]] bool has_ended() const { return status_.phase >= MatchPhase::ended; }

    [[nodiscard]] ServerTime server_time(LocalTime now) const { return ServerTime{std::max(now, created_) - created_}; }
    /// Zero until the match starts.
    [[nodiscard]] MatchTime match_time(LocalTime now) const;
    /// Empty until the match starts.
    [[nodiscard]] const std::optional<Epoch>& epoch() const { return epoch_; }
    /// `never` unless the match is running.
    [[nodiscard]] LocalTime next_turn_due() const;
    /// In ticks.
    [[nodiscard]] Tick spectator_delay() const { return spectator_delay_; }
    /// The last tick that a client may see who is kept `delay` ticks behind. It goes on rising after the match's end.
    [[nodiscard]] Tick last_visible_tick(Tick delay, LocalTime now) const;

    /// False if the seat has too many inputs waiting.
    [[nodiscard]] bool add_input(Seat seat, const InputUpdate& update, LocalTime now);
    void count_desync() { ++status_.desyncs; }

    /// Starts the match, seals the turn that is due or ends the match, as the case may be.
    void advance(LocalTime now);
    void hold_until(LocalTime time) { held_until_ = time; }
    void drain(LocalTime deadline) { drain_deadline_ = std::min(drain_deadline_, deadline); }
    /// `never` unless it is draining.
    [[nodiscard]] LocalTime drain_deadline() const { return drain_deadline_; }
    [[nodiscard]] bool is_draining() const { return drain_deadline_ != never; }
    /// For a match that has ended, once its last connection has closed.
    void mark_over() { status_.phase = MatchPhase::over; }

private:
    void start(LocalTime now);
    [[nodiscard]] LocalTime time_of_clock_tick(Tick clock_tick) const;
    void skip_lost_time(LocalTime now);
    [[nodiscard]] std::optional<MatchEnding> play(LocalTime now);
    void step();
    [[nodiscard]] std::optional<EndCause> cause_to_end(LocalTime now) const;

    MatchObserver& observer_;
    const MatchOptions& options_;
    MatchHeader header_;
    LocalTime created_;
    Tick spectator_delay_;

    std::unique_ptr<AnySimulation> simulation_;
    History history_;
    Seats seats_;
    MatchStatus status_;
    std::optional<Epoch> epoch_;
    LocalTime held_until_ = LocalTime::min();
    LocalTime drain_deadline_ = never;
    Bytes turn_;
};

}  // namespace instep
