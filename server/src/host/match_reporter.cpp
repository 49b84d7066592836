#include "match_reporter.hpp"
#include "state/document.hpp"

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

void MatchReporter::unless_closed(const auto& report) {
    const std::scoped_lock lock{mutex_};
    if (phase_ != MatchPhase::over) report();
}

void MatchReporter::report_counts(const Match& match) {
    const MatchStatus& status = match.status();
    MatchSummary summary{.name = name_, .phase = status.phase, .tick = status.tick, .desyncs = status.desyncs};
    for (const ClientInfo& client : match.clients()) {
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

void MatchReporter::close(const std::string& reason) {
    unless_closed([&] {
        if (phase_ != MatchPhase::ended) report_end({EndCause::game_failed, GameFailure{reason}}, std::nullopt, {});
        phase_ = MatchPhase::over;
        services_.metrics.remove_match(number_);
    });
}

void MatchReporter::on_start(const MatchHeader& header, ByteView snapshot) {
    unless_closed([&] {
        phase_ = MatchPhase::running;
        hash_ = hash_snapshot(header.game.state, snapshot);
        ++services_.metrics.matches_started;
        announce("started", {{"match", name_}, {"seed", seed_}, {"tick_rate", header.tick_rate}});
        if (services_.storage.records()) replay_.emplace(services_.storage, header, snapshot);
    });
}

void MatchReporter::on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) {
    unless_closed([&] {
        tick_ = tick;
        hash_ = hash;
        if (replay_) replay_->add(turn, hash, snapshot);
    });
}

void MatchReporter::on_end(const MatchStatus& status, ByteView snapshot) {
    unless_closed([&] { report_end(status.ending.value(), status.result, snapshot); });
}

void MatchReporter::report_end(const MatchEnding& ending, const std::optional<Bytes>& result, ByteView snapshot) {
    const bool has_started = std::exchange(phase_, MatchPhase::ended) == MatchPhase::running;
    if (ending.failure) {
        ++services_.metrics.matches_failed;
        services_.log.error("match failed",
                            {{"match", name_}, {"tick", tick_ + 1}, {"reason", ending.failure->reason}});
    }
    if (replay_) replay_->finish(snapshot, ending.failure);
    replay_.reset();
    if (!has_started) return;

    Fields fields{{"match", name_},
                  {"tick", tick_},
                  {"hash", hash_text(hash_)},
                  {"desyncs", desyncs_},
                  {"ending", to_string(ending)},
                  {"cause", cause_name(ending.cause)}};
    if (result) fields.push_back(result_field(services_.rules->info().result, *result));
    announce("finished", fields, Keep::always);
}

void MatchReporter::on_join(const ClientInfo& client) {
    unless_closed([&] {
        Fields fields = describe(client);
        fields.insert(fields.end(), {{"seed", seed_}, {"tick", tick_}, {"build", client.build}});
        announce("joined", fields);
    });
}

void MatchReporter::on_presence(const ClientInfo& client) {
    unless_closed([&] { announce(client.connected ? "reconnected" : "disconnected", describe(client)); });
}

void MatchReporter::on_leave(const ClientInfo& client) {
    unless_closed([&] { announce("left", describe(client)); });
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
