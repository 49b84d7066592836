#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include <instep/server/match.hpp>

#include "history.hpp"
#include "protocol/tick_messages.hpp"
#include "recovery/journal.hpp"
#include "seats.hpp"
#include "tick_schedule.hpp"

namespace instep {

/// Turns the seats' inputs into turns on the match's clock, and steps the game with them. It knows nothing of
/// connections, and it alone changes the match's phase.
class Sequencer {
public:
    /// The references must outlive it, and so must `journal`, which may be null. Throws `Error` for bad options, and
    /// whatever the game throws as it starts.
    Sequencer(const Rules& rules, const MatchOptions& options, MatchObserver& observer, Journal* journal,
              LocalTime now);

    [[nodiscard]] const MatchHeader& header() const { return header_; }
    [[nodiscard]] const MatchStatus& status() const { return status_; }
    [[nodiscard]] const AnySimulation& simulation() const { return *simulation_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const TickSchedule& schedule() const { return schedule_; }
    [[nodiscard]] Seats& seats() { return seats_; }
    [[nodiscard]] bool has_ended() const { return status_.phase >= MatchPhase::ended; }
    [[nodiscard]] std::uint64_t clock_id() const { return clock_.clock_id; }
    /// Of the last tick. Throws `Error` if the game has failed.
    [[nodiscard]] Bytes snapshot() const;

    /// `never` unless the match is running.
    [[nodiscard]] LocalTime next_turn_due() const;
    /// In ticks.
    [[nodiscard]] Tick spectator_delay() const { return spectator_delay_; }
    /// The last tick that a client may see who is kept `delay` ticks behind. It goes on rising after the match's end.
    [[nodiscard]] Tick last_visible_tick(Tick delay, LocalTime now) const;

    /// False if the seat has too many inputs waiting.
    [[nodiscard]] bool add_input(Seat seat, const InputUpdate& update, LocalTime now);
    /// As `Match::send_command`.
    void add_command(ByteView command);
    /// As `Journal::commit`.
    void commit();
    void count_desync() { ++status_.desyncs; }

    /// Starts the match, seals the turn that is due or ends the match, as the case may be.
    void advance(LocalTime now);
    void hold_until(LocalTime time) { held_until_ = time; }
    /// The match stands still while either of these says so. `client` may be null.
    void set_paused(bool is_paused);
    void wait_for(const ClientInfo* client);
    void end() { ordered_ending_ = ordered_ending_.value_or(MatchEnding{EndCause::stopped}); }
    void drain(LocalTime deadline) { drain_deadline_ = std::min(drain_deadline_, deadline); }
    /// `never` unless it is draining.
    [[nodiscard]] LocalTime drain_deadline() const { return drain_deadline_; }
    [[nodiscard]] bool is_draining() const { return drain_deadline_ != never; }
    /// For a match that has ended, once its last connection has closed.
    void mark_over() { status_.phase = MatchPhase::over; }

private:
    void begin_journal(LocalTime now);
    void restore(const MatchProgress& progress);
    void note(const JournalRecord& record);
    void update_pause(const ClientInfo* silent);

    [[nodiscard]] bool may_start(LocalTime now);
    void start(LocalTime now);
    [[nodiscard]] std::optional<MatchEnding> play(LocalTime now);
    void seal(LocalTime now);
    void step();
    [[nodiscard]] std::optional<EndCause> cause_to_end(LocalTime now) const;
    void finish(MatchEnding ending, LocalTime now);

    const Rules& rules_;
    MatchObserver& observer_;
    const MatchOptions& options_;
    Journal* journal_;
    MatchHeader header_;
    Tick spectator_delay_;

    std::unique_ptr<AnySimulation> simulation_;
    History history_;
    Seats seats_;
    TickSchedule schedule_;
    MatchStatus status_;
    ClockRecord clock_;
    bool is_waiting_for_client_ = false;
    std::optional<MatchEnding> ordered_ending_;

    /// After a restart: how many players were connected, and how long the first to return waits for the others.
    std::size_t awaited_players_ = 0;
    LocalTime start_by_ = never;
    /// The tick on which saved seats that are still unclaimed are given up.
    Tick claims_end_;
    LocalTime held_until_ = LocalTime::min();
    LocalTime drain_deadline_ = never;

    /// The entries that wait for the next turn.
    Bytes commands_;
    /// Always a `SealRecord`, which is kept for its buffers.
    JournalRecord sealed_{SealRecord{}};
};

}  // namespace instep
