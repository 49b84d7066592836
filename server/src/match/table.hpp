#pragma once

#include <memory>
#include <optional>
#include <string>

#include <instep/server/match.hpp>

#include "budget.hpp"
#include "history.hpp"
#include "seats.hpp"

namespace instep {

/// The match apart from its connections: the simulation, its clock, its seats and its history. It is what the clients
/// sit around, and each `Peer` sees the match through it.
struct Table {
    /// Throws `Error` for bad options.
    Table(const Rules& game_rules, MatchOptions match_options, MatchHost& match_host, LocalTime now);

    [[nodiscard]] ServerTime server_time(LocalTime now) const { return ServerTime{now - created}; }
    /// Zero until the match starts.
    [[nodiscard]] MatchTime match_time(LocalTime now) const;
    [[nodiscard]] bool has_ended() const { return !status.ending.empty(); }
    /// `never` unless the match is running.
    [[nodiscard]] LocalTime next_turn_due() const;

    /// Starts the match, seals the turn that is due or ends the match, as the case may be.
    void advance(LocalTime now);
    void end(std::string why);

    const Rules& rules;
    const MatchOptions options;
    MatchHost& host;
    const MatchHeader header;
    const LocalTime created;
    /// In ticks.
    const Tick spectator_delay;

    std::unique_ptr<AnySimulation> simulation;
    History history;
    Seats seats;
    MatchStatus status;
    std::optional<ServerTime> epoch;
    std::optional<LocalTime> drain_deadline;
    /// Bounds the work and the disk that desyncs, real or claimed, can cost.
    Budget investigations;

private:
    [[nodiscard]] Duration wait_for_phase(LocalTime now) const;
    void seal_turn(LocalTime now);
    void end_if_due(LocalTime now);

    Bytes turn_;
};

}  // namespace instep
