#include "sequencer.hpp"

#include <exception>
#include <utility>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// Further behind than this, the server skips the lost time instead of racing through it.
constexpr Duration max_lateness = 250ms;
constexpr Duration max_spectator_delay = 1h;
/// An input for a later tick than this is taken for that one, so that it cannot hold up a leave for ever.
constexpr Tick max_seconds_ahead = 5;
constexpr std::size_t max_reason_bytes = 1024;

const MatchOptions& checked(const Rules& rules, const MatchOptions& options) {
    check_match_options(rules, options);
    return options;  // NOLINT(bugprone-return-const-ref-from-parameter): they outlive the sequencer
}

std::string describe_current_exception() {
    try {
        throw;
    } catch (const std::exception& error) {
        return std::string{error.what()}.substr(0, max_reason_bytes);
    } catch (...) {
        return "an exception of an unknown type";
    }
}

}  // namespace

void check_match_options(const Rules& rules, const MatchOptions& options) {
    const std::size_t seats = options.max_players.value_or(rules.max_players());
    if (seats < 1 || seats > rules.max_players()) {
        throw Error{"max-players must be from 1 to " + std::to_string(rules.max_players()) + " for this game"};
    }
    if (options.players < 1 || options.players > seats) {
        throw Error{"a match seats at most " + std::to_string(seats) + ", so it cannot wait for " +
                    std::to_string(options.players) + " players"};
    }
    if (options.ticks && *options.ticks < 1) throw Error{"a match must last at least one tick"};
    if (options.spectator_delay < 0s || options.spectator_delay > max_spectator_delay) {
        throw Error{"the spectators' delay must be from zero to one hour"};
    }
}

Sequencer::Sequencer(const Rules& rules, const MatchOptions& options, MatchObserver& observer, LocalTime now)
    : observer_{observer},
      options_{checked(rules, options)},
      header_{.game = rules.info(),
              .match = options.name,
              .build = rules.info().build,
              .seed = options.seed,
              .tick_rate = options.tick_rate.value_or(rules.default_tick_rate()),
              .settings = options.settings.value_or(rules.default_settings())},
      created_{now},
      spectator_delay_{due_tick(MatchTime{options.spectator_delay}, header_.tick_rate)},
      simulation_{rules.start(header_.seed, header_.tick_rate, header_.settings)},
      history_{*simulation_, spectator_delay_},
      seats_{rules, header_.tick_rate, options.max_players.value_or(rules.max_players())} {
    // Like every client and every replay, the server starts from the snapshot.
    simulation_ = rules.load(history_.snapshot());
    status_.hash = history_.hash();
}

LocalTime Sequencer::time_of_clock_tick(Tick clock_tick) const {
    return created_ + Duration{epoch_.value().server_ns} + due_time(clock_tick, header_.tick_rate).time_since_epoch();
}

MatchTime Sequencer::match_time(LocalTime now) const {
    return epoch_ ? MatchTime{now - time_of_clock_tick(epoch_->skipped)} : MatchTime{};
}

LocalTime Sequencer::next_turn_due() const {
    if (status_.phase != MatchPhase::running) return never;
    return std::max(time_of_clock_tick(status_.tick + 1 + epoch_->skipped), held_until_);
}

Tick Sequencer::last_visible_tick(Tick delay, LocalTime now) const {
    const Tick present =
        has_ended() ? std::max(status_.tick, due_tick(match_time(now), header_.tick_rate)) : status_.tick;
    return std::clamp<Tick>(present - delay, 0, status_.tick);
}

bool Sequencer::add_input(Seat seat, const InputUpdate& update, LocalTime now) {
    if (has_ended()) return true;
    const Tick last_sealed = status_.tick + (epoch_ ? epoch_->skipped : 0);
    const Tick clock_tick = std::min(update.tick, last_sealed + max_seconds_ahead * header_.tick_rate);
    if (!seats_.add_input(seat, clock_tick, update.input, now)) return false;
    ++status_.inputs;
    if (clock_tick <= last_sealed) ++status_.late_inputs;
    return true;
}

void Sequencer::advance(LocalTime now) {
    if (has_ended()) return;
    if (status_.phase == MatchPhase::waiting && !is_draining() && seats_.connected_count() >= options_.players) {
        start(now);
    }
    status_.ending = play(now);
    if (!status_.ending) return;
    status_.phase = MatchPhase::ended;
    Bytes saved;
    try {
        if (history_.snapshot().empty() && !status_.ending->failure) simulation_->save(saved);
    } catch (...) {
        saved.clear();  // The replay then has no last keyframe.
    }
    observer_.on_end(status_, saved.empty() ? history_.snapshot() : saved);
}

void Sequencer::start(LocalTime now) {
    Duration wait_for_phase{};
    if (options_.tick_phase) {
        const MatchTime time{now.time_since_epoch() - *options_.tick_phase};
        wait_for_phase = due_time(due_tick(time, header_.tick_rate) + 1, header_.tick_rate) - time;
    }
    epoch_ = {static_cast<std::uint64_t>((server_time(now) + wait_for_phase).time_since_epoch().count())};
    status_.phase = MatchPhase::running;
    observer_.on_start(header_, history_.snapshot());
}

/// By whole ticks, which keeps the match's place among the others.
void Sequencer::skip_lost_time(LocalTime now) {
    const Duration lateness = now - time_of_clock_tick(status_.tick + 1 + epoch_->skipped);
    if (lateness <= max_lateness) return;
    epoch_->skipped += due_tick(MatchTime{lateness}, header_.tick_rate);
    status_.skipped = due_time(epoch_->skipped, header_.tick_rate).time_since_epoch();
}

std::optional<MatchEnding> Sequencer::play(LocalTime now) {
    bool is_stepping = false;
    try {
        if (now >= next_turn_due()) {
            skip_lost_time(now);
            seats_.seal(*simulation_, epoch_->skipped, now, turn_);
            is_stepping = true;
            step();
            is_stepping = false;
            observer_.on_turn(status_.tick, turn_, status_.hash, history_.snapshot());
        }
        const std::optional<EndCause> cause = cause_to_end(now);
        return cause ? std::optional{MatchEnding{*cause}} : std::nullopt;
    } catch (...) {
        const auto turn = is_stepping ? std::optional{turn_} : std::nullopt;
        return MatchEnding{EndCause::game_failed, GameFailure{describe_current_exception(), turn}};
    }
}

/// If this throws, the status and the history stay as they were.
void Sequencer::step() {
    simulation_->step(turn_);
    std::optional<Bytes> result = simulation_->result();
    history_.add(*simulation_, turn_);
    status_.tick = history_.tick();
    status_.hash = history_.hash();
    status_.result = std::move(result);
}

std::optional<EndCause> Sequencer::cause_to_end(LocalTime now) const {
    if (status_.result) return EndCause::result;
    if (status_.tick == options_.ticks) return EndCause::last_tick;
    const bool is_waiting = status_.phase == MatchPhase::waiting;
    if (is_waiting ? seats_.held_count() == 0 : seats_.empty()) return EndCause::players_left;
    if (is_draining() && (is_waiting || now >= drain_deadline_ || simulation_->at_break())) return EndCause::shutdown;
    return std::nullopt;
}

}  // namespace instep
