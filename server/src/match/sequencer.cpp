#include "sequencer.hpp"

#include <utility>

#include <instep/sim/error.hpp>

#include "current_exception.hpp"
#include "match_start.hpp"
#include "protocol/crypto.hpp"

namespace instep {
namespace {

/// An input for a later tick than this is taken for that one, so that it cannot hold up a leave for ever.
constexpr Tick max_seconds_ahead = 5;
/// Leaves about half of a turn to the seats.
constexpr std::size_t max_waiting_command_bytes = std::size_t{32} << 10U;
constexpr std::chrono::seconds patience_after_restart{1};

}  // namespace

Sequencer::Sequencer(const Rules& rules, const MatchOptions& options, MatchObserver& observer, Journal* journal,
                     LocalTime now)
    : rules_{rules},
      observer_{observer},
      options_{options},
      journal_{journal},
      header_{header_for(rules, options)},
      spectator_delay_{due_tick(MatchTime{options.spectator_delay}, header_.tick_rate)},
      simulation_{first_state(rules, header_, options, journal != nullptr ? journal->recovered() : nullptr)},
      history_{*simulation_, spectator_delay_},
      seats_{rules, header_.tick_rate, options.max_players.value_or(rules.max_players())},
      schedule_{header_.tick_rate, history_.tick(), now},
      claims_end_{history_.tick() + 1 + due_tick(MatchTime{options.reclaim_limit}, header_.tick_rate)} {
    status_.tick = history_.tick();
    status_.hash = history_.hash();
    seats_.reserve(simulation_->seated_players());
    if (journal != nullptr && journal->recovered() != nullptr) {
        restore(journal->recovered()->progress);
    } else {
        // Like every client and every replay, the server starts from the snapshot.
        simulation_ = rules.load(history_.snapshot());
        if (journal != nullptr) begin_journal(now);
    }
}

void Sequencer::begin_journal(LocalTime now) {
    MatchProgress progress;
    progress.tick = status_.tick;
    progress.hash = status_.hash;
    progress.unclaimed = seats_.unclaimed();
    journal_->begin(
        {header_.game.identity, header_.match, options_.content_name, header_.seed, header_.tick_rate, header_.settings,
         static_cast<std::uint32_t>(options_.players), static_cast<std::uint32_t>(seats_.count()), options_.ticks},
        std::move(progress), snapshot(), now);
}

void Sequencer::restore(const MatchProgress& progress) {
    for (const ClientRecord& client : progress.clients) {
        if (!client.seat) continue;
        const Seat seat = *client.seat;
        seats_.restore(seat, client.identity, seat < progress.consumed.size() ? progress.consumed[seat] : 0);
        if (client.connected) ++awaited_players_;
    }
    std::vector<Seat> leavers = seats_.unclaimed();
    std::erase_if(leavers, [&](Seat seat) { return std::ranges::count(progress.unclaimed, seat) > 0; });
    seats_.give_up(leavers);

    commands_ = progress.commands;
    ordered_ending_ = progress.ending;
    if (progress.clock.has_started) status_.result = simulation_->result();
    status_.is_paused = progress.clock.is_paused;
    clock_ = progress.clock;
    clock_.clock_id = random_number();
    note(clock_);
}

void Sequencer::note(const JournalRecord& record) {
    if (journal_ != nullptr) journal_->add(record);
}

void Sequencer::commit() {
    if (journal_ != nullptr) journal_->commit();
}

Bytes Sequencer::snapshot() const {
    if (status_.ending && status_.ending->failure) throw Error{"the game has failed"};
    Bytes saved{history_.snapshot().begin(), history_.snapshot().end()};
    if (saved.empty()) simulation_->save(saved);
    return saved;
}

LocalTime Sequencer::next_turn_due() const {
    if (status_.phase != MatchPhase::running) return never;
    return std::max(schedule_.due(status_.tick + 1), held_until_);
}

Tick Sequencer::last_visible_tick(Tick delay, LocalTime now) const {
    const Tick present =
        has_ended() ? std::max(status_.tick, due_tick(schedule_.match_time(now), header_.tick_rate)) : status_.tick;
    return std::clamp<Tick>(present - delay, 0, status_.tick);
}

bool Sequencer::add_input(Seat seat, const InputUpdate& update, LocalTime now) {
    if (has_ended()) return true;
    const Tick last_sealed = status_.tick + schedule_.skipped();
    const Tick clock_tick = std::min(update.tick, last_sealed + max_seconds_ahead * header_.tick_rate);
    if (!seats_.add_input(seat, clock_tick, update.input, now)) return false;
    ++status_.inputs;
    if (clock_tick <= last_sealed) ++status_.late_inputs;
    return true;
}

void Sequencer::add_command(ByteView command) {
    if (has_ended() || ordered_ending_) throw Error{"the match has ended"};
    if (command.size() > max_command_bytes) {
        throw Error{"a command takes " + std::to_string(command.size()) + " bytes, and the limit is 8,192"};
    }
    rules_.check_command(command);
    CommandRecord record;
    add_entry(record.entry, {.kind = EntryKind::command, .payload = command});
    if (commands_.size() + record.entry.size() > max_waiting_command_bytes) {
        throw Error{"32 KiB of commands are waiting for the next turn already"};
    }
    append(commands_, record.entry);
    note(record);
    commit();
}

void Sequencer::set_paused(bool is_paused) {
    if (std::exchange(clock_.is_paused, is_paused) != is_paused) note(clock_);
    commit();
    update_pause(nullptr);
}

void Sequencer::wait_for(const ClientInfo* client) {
    is_waiting_for_client_ = client != nullptr;
    update_pause(client);
}

void Sequencer::update_pause(const ClientInfo* silent) {
    const bool is_paused = (clock_.is_paused || is_waiting_for_client_) && !has_ended();
    if (std::exchange(status_.is_paused, is_paused) != is_paused) observer_.on_pause(is_paused, silent);
}

void Sequencer::advance(LocalTime now) {
    if (has_ended()) return;
    if (status_.phase == MatchPhase::waiting && may_start(now)) start(now);
    if (status_.phase == MatchPhase::running) schedule_.set_paused(status_.is_paused, status_.tick, now);
    if (auto ending = ordered_ending_ ? ordered_ending_ : play(now)) finish(std::move(*ending), now);
}

bool Sequencer::may_start(LocalTime now) {
    const std::size_t connected = seats_.connected_count();
    if (!clock_.has_started) return !is_draining() && connected >= options_.players;
    if (connected > 0) start_by_ = std::min(start_by_, now + patience_after_restart);
    return connected >= awaited_players_ || now >= start_by_;
}

void Sequencer::start(LocalTime now) {
    schedule_.start(options_.tick_phase, now);
    seats_.start(now);
    status_.phase = MatchPhase::running;
    clock_.has_started = true;
    note(clock_);
    observer_.on_start(header_, history_.snapshot());
}

std::optional<MatchEnding> Sequencer::play(LocalTime now) {
    const Bytes& turn = std::get<SealRecord>(sealed_).turn;
    bool is_stepping = false;
    try {
        if (now >= next_turn_due() && !status_.result && status_.tick != options_.ticks) {
            seal(now);
            is_stepping = true;
            step();
            is_stepping = false;
            observer_.on_turn(status_.tick, turn, status_.hash, history_.snapshot());
        }
        const std::optional<EndCause> cause = cause_to_end(now);
        return cause ? std::optional{MatchEnding{*cause}} : std::nullopt;
    } catch (...) {
        const auto failed_turn = is_stepping ? std::optional{turn} : std::nullopt;
        return MatchEnding{EndCause::game_failed, GameFailure{describe_current_exception(), failed_turn}};
    }
}

void Sequencer::seal(LocalTime now) {
    const Tick tick = status_.tick + 1;
    status_.skipped += schedule_.skip_lost_time(tick, now);
    if (tick == claims_end_) seats_.give_up(seats_.unclaimed());

    auto& [turn, consumed] = std::get<SealRecord>(sealed_);
    turn = commands_;
    commands_.clear();
    seats_.seal(*simulation_, schedule_.skipped(), now, turn);
    if (journal_ != nullptr) seats_.list_consumed(consumed);
    note(sealed_);
    observer_.on_seal(tick, turn);
}

/// If this throws, the status and the history stay as they were.
void Sequencer::step() {
    const Bytes& turn = std::get<SealRecord>(sealed_).turn;
    simulation_->step(turn);
    std::optional<Bytes> result = simulation_->result();
    history_.add(*simulation_, turn);
    status_.tick = history_.tick();
    status_.hash = history_.hash();
    status_.result = std::move(result);
    note(StepRecord{status_.hash});
}

std::optional<EndCause> Sequencer::cause_to_end(LocalTime now) const {
    if (status_.result) return EndCause::result;
    if (status_.tick == options_.ticks) return EndCause::last_tick;
    // With no turns being sealed, a seat that is given up does not empty.
    const bool is_waiting = status_.phase == MatchPhase::waiting;
    if (is_waiting || status_.is_paused ? seats_.held_count() == 0 : seats_.empty()) return EndCause::players_left;
    if (is_draining() && (!clock_.has_started || now >= drain_deadline_ || simulation_->at_break())) {
        return EndCause::shutdown;
    }
    return std::nullopt;
}

void Sequencer::finish(MatchEnding ending, LocalTime now) {
    // Delayed spectators need a clock that runs.
    if (clock_.has_started && status_.phase == MatchPhase::waiting) start(now);
    if (clock_.has_started) schedule_.set_paused(false, status_.tick, now);
    note(ending);
    commit();
    status_.ending = std::move(ending);
    status_.phase = MatchPhase::ended;
    status_.is_paused = false;
    Bytes saved;
    try {
        if (history_.snapshot().empty()) saved = snapshot();
    } catch (...) {
        saved.clear();  // The replay then has no last keyframe.
    }
    observer_.on_end(status_, saved.empty() ? history_.snapshot() : saved);
}

}  // namespace instep
