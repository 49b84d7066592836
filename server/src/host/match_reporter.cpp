#include "match_reporter.hpp"

#include <instep/common/value_json.hpp>
#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {
namespace {

/// A result whose `serialize` branches does not fit its schema, and must still be announced.
Field result_field(const Schema& schema, ByteView result) {
    try {
        return {"result", RawJson{to_json(schema, result)}};
    } catch (const DecodeError&) {
        return {"result_bytes", to_hex(result)};
    }
}

}  // namespace

MatchReporter::MatchReporter(Services& services, const std::shared_ptr<MatchMailbox>& mailbox, std::uint64_t number,
                             std::shared_ptr<MatchFiles> files)
    : services_{services},
      name_{mailbox->name},
      id_{mailbox->id},
      number_{number},
      files_{std::move(files)},
      hooks_{services, mailbox} {
    crash_note_->line = json_object({{"level", "error"}, {"message", "the game crashed"}, {"match", name_}});
    crash_note_->line.pop_back();
    if (files_ && services.storage.records()) planned_replay_ = services.storage.plan_replay(name_, id_);
}

void MatchReporter::unless_closed(const auto& report) {
    const std::scoped_lock lock{mutex_};
    if (phase_ != MatchPhase::over) report();
}

void MatchReporter::report_counts(const Match& match) {
    const MatchStatus& status = match.status();
    MatchSummary summary{.name = name_,
                         .phase = status.phase,
                         .tick = status.tick,
                         .desyncs = status.desyncs,
                         .id = id_,
                         .is_paused = status.is_paused,
                         .clients = match.clients()};
    for (const ClientInfo& client : summary.clients) {
        if (client.seat) {
            ++(client.connected ? summary.players : summary.reserved);
        } else if (client.connected) {
            ++summary.spectators;
        }
    }
    unless_closed([&] {
        Metrics& metrics = services_.metrics;
        metrics.inputs += status.inputs - std::exchange(counted_inputs_, status.inputs);
        metrics.late_inputs += status.late_inputs - std::exchange(counted_late_inputs_, status.late_inputs);
        metrics.set_match(number_, summary);
    });
}

void MatchReporter::report_second(const Match& match, LocalTime now) {
    report_counts(match);
    unless_closed([&] {
        for (const ClientInfo& client : match.clients()) {
            if (client.connected) services_.metrics.round_trip.add(client.round_trip);
        }
        if (!services_.events.enabled() || phase_ != MatchPhase::running) return;
        services_.events.write("stats", {{"match", name_},
                                         {"tick", tick_},
                                         {"clock_ns", now.time_since_epoch().count()},
                                         {"match_ns", match.match_time(now).time_since_epoch().count()}});
    });
}

Tick MatchReporter::last_tick() {
    const std::scoped_lock lock{mutex_};
    return tick_;
}

void MatchReporter::close(GameFailure failure) {
    unless_closed([&] {
        if (is_stepping_) failure.turn = sealed_turn_;
        if (phase_ != MatchPhase::ended) report_end({EndCause::game_failed, std::move(failure)}, std::nullopt, {});
        phase_ = MatchPhase::over;
        services_.metrics.remove_match(number_);
    });
}

void MatchReporter::close_quietly() {
    unless_closed([&] {
        if (replay_) replay_->suspend();
        replay_.reset();
        phase_ = MatchPhase::over;
        services_.metrics.remove_match(number_);
    });
}

std::shared_ptr<const std::optional<ReplayMark>> MatchReporter::mark_replay() {
    const std::scoped_lock lock{mutex_};
    return replay_ ? replay_->sync() : std::make_shared<const std::optional<ReplayMark>>(planned_replay_);
}

void MatchReporter::on_create(const Match& match) {
    unless_closed([&] {
        seed_ = match.header().seed;
        tick_ = match.status().tick;
        hash_ = match.status().hash;
    });
}

void MatchReporter::on_recover(const MatchHeader& header, const RecoveredMatch& recovered) {
    unless_closed([&] {
        const Checkpoint& checkpoint = recovered.checkpoint;
        was_reported_ = recovered.was_reported;
        seed_ = header.seed;
        tick_ = recovered.progress.tick;
        hash_ = recovered.progress.hash;
        if (planned_replay_ && checkpoint.replay) planned_replay_ = checkpoint.replay;
        if (!recovered.progress.ending) announce("recovered", {{"match", name_}, {"id", id_}, {"tick", tick_}});
        if (!recovered.progress.clock.has_started) return;

        phase_ = MatchPhase::running;
        if (!services_.storage.records() || was_reported_) return;
        replay_.emplace(services_.storage, header, checkpoint.progress.tick, checkpoint.snapshot, planned_replay_);
        for (const SealedTurn& sealed : recovered.turns) replay_->add(sealed.turn, sealed.hash, {});
    });
}

void MatchReporter::on_start(const MatchHeader& header, ByteView snapshot) {
    unless_closed([&] {
        if (!was_reported_) hooks_.on_start();
        if (std::exchange(phase_, MatchPhase::running) == MatchPhase::running) {
            return was_reported_ ? void() : announce("resumed", {{"match", name_}, {"tick", tick_}});
        }
        ++services_.metrics.matches_started;
        announce("started",
                 {{"match", name_}, {"id", id_}, {"seed", seed_}, {"tick_rate", header.tick_rate}, {"tick", tick_}});
        if (services_.storage.records()) replay_.emplace(services_.storage, header, tick_, snapshot, planned_replay_);
    });
}

void MatchReporter::on_seal(Tick tick, ByteView turn) {
    crash_note_->tick.store(tick, std::memory_order_relaxed);
    unless_closed([&] {
        sealed_turn_.assign(turn.begin(), turn.end());
        is_stepping_ = true;
    });
}

void MatchReporter::on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) {
    unless_closed([&] {
        is_stepping_ = false;
        tick_ = tick;
        hash_ = hash;
        if (replay_) replay_->add(turn, hash, snapshot);
    });
}

void MatchReporter::on_pause(bool is_paused, const ClientInfo* silent) {
    unless_closed([&] {
        Fields fields = silent != nullptr ? describe(*silent) : Fields{{"match", name_}};
        fields.emplace_back("tick", tick_);
        announce(is_paused ? "paused" : "resumed", fields);
    });
}

void MatchReporter::on_end(const MatchStatus& status, ByteView snapshot) {
    unless_closed([&] { report_end(status.ending.value(), status.result, snapshot); });
}

void MatchReporter::report_end(const MatchEnding& ending, const std::optional<Bytes>& result, ByteView snapshot) {
    const bool has_started = std::exchange(phase_, MatchPhase::ended) == MatchPhase::running;
    const auto mark_reported = [files = files_] {
        if (files) files->mark_reported();
    };
    if (was_reported_) return mark_reported();
    if (ending.failure) {
        ++services_.metrics.matches_failed;
        services_.log.error("match failed",
                            {{"match", name_}, {"tick", tick_ + 1}, {"reason", ending.failure->reason}});
    }
    if (replay_) replay_->finish(snapshot, ending.failure);
    replay_.reset();
    if (has_started) announce_finished(ending, result);
    hooks_.on_end({ending, result, tick_, hash_}, mark_reported);
}

void MatchReporter::announce_finished(const MatchEnding& ending, const std::optional<Bytes>& result) {
    Fields fields{{"match", name_},
                  {"id", id_},
                  {"tick", tick_},
                  {"hash", hash_text(hash_)},
                  {"desyncs", desyncs_},
                  {"ending", to_string(ending)},
                  {"cause", cause_name(ending.cause)}};
    if (result) fields.push_back(result_field(services_.rules->info().result, *result));
    announce("finished", fields, Keep::always);
    if (files_) files_->add_result(json_object(fields));
}

void MatchReporter::on_join(const ClientInfo& client) {
    unless_closed([&] {
        Fields fields = describe(client);
        fields.insert(fields.end(),
                      {{"client", client.number}, {"seed", seed_}, {"tick", tick_}, {"build", client.build}});
        announce("joined", fields);
        hooks_.on_join(client);
    });
}

void MatchReporter::on_presence(const ClientInfo& client) {
    unless_closed([&] { announce(client.connected ? "reconnected" : "disconnected", describe(client)); });
}

void MatchReporter::on_leave(const ClientInfo& client) {
    unless_closed([&] {
        announce("left", describe(client));
        if (phase_ != MatchPhase::ended) hooks_.on_leave(client);
    });
}

void MatchReporter::on_refusal(const ClientInfo& client, const Refusal& refusal) {
    unless_closed([&] { services_.report_refusal(refusal, describe(client)); });
}

void MatchReporter::on_desync(const ClientInfo& client, const DesyncNotice& notice,
                              const std::shared_ptr<const DesyncReport>& report) {
    const FieldDifference first = notice.diff.fields.empty() ? FieldDifference{} : notice.diff.fields.front();
    Fields fields{{"match", name_},
                  {"tick", notice.tick},
                  {"seat", notice.seat},
                  {"field", first.path},
                  {"server", first.left},
                  {"client", first.right},
                  {"fields", notice.diff.total},
                  {"client_build", notice.client_build}};
    if (!notice.note.empty()) fields.emplace_back("note", notice.note);
    const std::string table = format_desync(notice.tick, notice.seat, notice.client_build, notice.diff);

    auto on_saved = [&services = services_, fields, table](const std::filesystem::path& path) mutable {
        fields.emplace_back("report", path_to_utf8(path));
        services.log.write(LogLevel::error, "desync", fields, table);
        services.events.write("desync", fields);
    };
    unless_closed([&] {
        ++desyncs_;
        ++services_.metrics.desyncs;
        services_.storage.save(report, client.origin, std::move(on_saved));
        if (phase_ != MatchPhase::ended) hooks_.on_desync(client, notice);
    });
}

void MatchReporter::on_unconfirmed_desync(const ClientInfo& client, const DesyncNotice& notice) {
    unless_closed([&] {
        ++services_.metrics.unconfirmed_desyncs;
        Fields fields = describe(client);
        fields.insert(fields.end(), {{"tick", notice.tick}, {"note", notice.note}});
        services_.faults.warning("a desync was claimed and not shown", fields);
    });
}

Fields MatchReporter::describe(const ClientInfo& client) const {
    return {{"match", name_}, {"seat", client.seat}, {"name", client.name}};
}

void MatchReporter::announce(std::string_view event, const Fields& fields, Keep keep) {
    // With events on, the log only repeats them.
    services_.log.write(LogLevel::info, event, fields, {}, services_.events.enabled() ? Keep::if_room : keep);
    services_.events.write(event, fields, keep);
}

}  // namespace instep
