#include "table.hpp"

#include <exception>
#include <utility>

#include <instep/common/build.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// Further behind than this, the server moves the epoch instead of racing through the backlog.
constexpr Duration max_lateness = 250ms;
constexpr Duration max_spectator_delay = 1h;
constexpr int investigations_at_once = 8;
constexpr Duration time_per_investigation = 1min;
constexpr std::size_t max_ending_bytes = 1024;

MatchOptions checked(MatchOptions options) {
    if (options.players < 1 || options.players > max_seats) throw Error{"a match must wait for 1 to 64 players"};
    if (options.ticks && *options.ticks < 1) throw Error{"a match must last at least one tick"};
    if (options.spectator_delay < 0s || options.spectator_delay > max_spectator_delay) {
        throw Error{"the spectators' delay must be from zero to one hour"};
    }
    return options;
}

}  // namespace

Table::Table(const Rules& game_rules, MatchOptions match_options, MatchHost& match_host, LocalTime now)
    : rules{game_rules},
      options{checked(std::move(match_options))},
      host{match_host},
      header{.game = rules.info(),
             .match = options.name,
             .build = build_description(),
             .seed = options.seed,
             .tick_rate = options.tick_rate.value_or(rules.default_tick_rate()),
             .settings = options.settings.value_or(rules.default_settings())},
      created{now},
      spectator_delay{due_tick(MatchTime{options.spectator_delay}, header.tick_rate)},
      simulation{rules.start(header.seed, header.tick_rate, header.settings)},
      history{*simulation, spectator_delay},
      seats{rules, header.tick_rate},
      investigations{investigations_at_once, time_per_investigation} {
    // Like every client and every replay, the server starts from the snapshot.
    simulation = rules.load(history.snapshot());
    status.hash = history.hash();
}

MatchTime Table::match_time(LocalTime now) const {
    return epoch ? MatchTime{server_time(now) - *epoch} : MatchTime{};
}

LocalTime Table::next_turn_due() const {
    if (!epoch || has_ended()) return never;
    return created + epoch->time_since_epoch() + due_time(status.tick + 1, header.tick_rate).time_since_epoch();
}

void Table::advance(LocalTime now) {
    if (has_ended()) return;
    if (!epoch && !drain_deadline && seats.connected_count() >= options.players) {
        epoch = server_time(now) + wait_for_phase(now);
        status.started = true;
        host.on_start(header, history.snapshot());
    }
    try {
        if (now >= next_turn_due()) seal_turn(now);
        end_if_due(now);
    } catch (const std::exception& error) {
        status.failed = true;
        end("the game failed: " + std::string{error.what()}.substr(0, max_ending_bytes));
    } catch (...) {
        status.failed = true;
        end("the game failed with an unknown exception");
    }
}

Duration Table::wait_for_phase(LocalTime now) const {
    if (!options.tick_phase) return {};
    const MatchTime time{now.time_since_epoch() - *options.tick_phase};
    return due_time(due_tick(time, header.tick_rate) + 1, header.tick_rate) - time;
}

void Table::seal_turn(LocalTime now) {
    if (const Duration lateness = now - next_turn_due(); lateness > max_lateness) {
        // By whole ticks, which keeps the phase.
        const Duration slip =
            due_time(due_tick(MatchTime{lateness}, header.tick_rate), header.tick_rate).time_since_epoch();
        epoch.value() += slip;
        status.slipped += slip;
    }
    seats.seal(*simulation, now, turn_);
    simulation->step(turn_);
    history.add(*simulation, turn_);
    status.tick = simulation->tick();
    status.hash = history.hash();
    status.result = simulation->result();
    host.on_turn(status.tick, turn_, status.hash, history.snapshot());
}

void Table::end_if_due(LocalTime now) {
    if (status.result) return end("the game is over");
    if (status.tick == options.ticks) return end("the last tick was played");
    if (status.started && seats.empty()) return end("every player has left");
    if (drain_deadline && (!status.started || now >= *drain_deadline || simulation->at_break())) {
        end("the server is shutting down");
    }
}

void Table::end(std::string why) {
    if (has_ended()) return;
    status.ending = std::move(why);
    host.on_end(status);
}

}  // namespace instep
