#include "match_reporter.hpp"

#include <instep/common/text.hpp>
#include <instep/common/value_json.hpp>

namespace instep {

void MatchReporter::report_counts(const Match& match) {
    const MatchStatus& status = match.status();
    Metrics& metrics = services_.metrics;
    metrics.inputs += status.inputs - std::exchange(counted_inputs_, status.inputs);
    metrics.late_inputs += status.late_inputs - std::exchange(counted_late_inputs_, status.late_inputs);

    MatchSummary summary{.started = status.started, .tick = status.tick, .desyncs = status.desyncs};
    for (const ClientInfo& client : match.clients()) {
        if (client.seat) {
            ++(client.connected ? summary.players : summary.reserved);
        } else if (client.connected) {
            ++summary.spectators;
        }
    }
    metrics.set_match(name_, summary);
}

void MatchReporter::report_second(const Match& match, LocalTime now) {
    report_counts(match);
    for (const ClientInfo& client : match.clients()) {
        if (client.connected) services_.metrics.round_trip.add(client.round_trip);
    }
    if (!services_.events.enabled() || !match.status().started) return;
    services_.events.write("stats", {{"match", name_},
                                     {"tick", match.status().tick},
                                     {"clock_ns", now.time_since_epoch().count()},
                                     {"match_ns", match.match_time(now).time_since_epoch().count()}});
}

void MatchReporter::report_failure(const std::string& reason) {
    ++services_.metrics.matches_failed;
    services_.log.error("match failed", {{"match", name_}, {"tick", tick_}, {"reason", reason}});
}

void MatchReporter::report_finish(const Match& match) {
    report_counts(match);
    const MatchStatus& status = match.status();
    if (!status.started) return;
    Fields fields{{"match", name_},
                  {"tick", status.tick},
                  {"hash", hash_text(status.hash)},
                  {"desyncs", status.desyncs},
                  {"ending", status.ending}};
    if (status.result) fields.emplace_back("result", RawJson{to_json(services_.rules->info().result, *status.result)});
    announce("finished", fields);
}

void MatchReporter::report_over() {
    replay_.reset();
    services_.metrics.remove_match(name_);
}

void MatchReporter::on_start(const MatchHeader& header, ByteView snapshot) {
    ++services_.metrics.matches_started;
    announce("started", {{"match", name_}, {"seed", seed_}, {"tick_rate", header.tick_rate}});
    if (services_.storage.records()) replay_.emplace(services_.storage, header, snapshot);
}

void MatchReporter::on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) {
    tick_ = tick;
    if (replay_) replay_->add(turn, hash, snapshot);
}

void MatchReporter::on_end(const MatchStatus& status) {
    if (status.failed) report_failure(status.ending);
}

void MatchReporter::close_replay(const Match& match) {
    if (!replay_) return;
    Bytes last_state;
    if (!match.status().failed) match.simulation().save(last_state);
    replay_->finish(last_state);
    replay_.reset();
}

void MatchReporter::on_join(const ClientInfo& client) {
    Fields fields = describe(client);
    fields.insert(fields.end(), {{"seed", seed_}, {"tick", tick_}, {"build", client.build}});
    announce("joined", fields);
}

void MatchReporter::on_presence(const ClientInfo& client) {
    announce(client.connected ? "reconnected" : "disconnected", describe(client));
}

void MatchReporter::on_leave(const ClientInfo& client) {
    announce("left", describe(client));
}

void MatchReporter::on_refusal(const ClientInfo& client, const Refusal& refusal) {
    services_.report_refusal(refusal, describe(client));
}

void MatchReporter::on_desync(const DesyncNotice& notice, const std::shared_ptr<const DesyncReport>& report) {
    ++services_.metrics.desyncs;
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
    std::string table = format_desync(notice.tick, notice.seat, notice.client_build, notice.diff);

    services_.storage.save(report, [&services = services_, fields, table](const std::filesystem::path& path) mutable {
        fields.emplace_back("report", path_to_utf8(path));
        services.log.write(LogLevel::error, "desync", fields, table);
        services.events.write("desync", fields);
    });
}

Fields MatchReporter::describe(const ClientInfo& client) const {
    return {{"match", name_}, {"seat", client.seat}, {"name", client.name}};
}

void MatchReporter::announce(std::string_view event, const Fields& fields) {
    services_.log.info(event, fields);
    services_.events.write(event, fields);
}

}  // namespace instep
