#include "reporter.hpp"

#include <instep/common/value_json.hpp>
#include <instep/sim/error.hpp>

#include "os/clock.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

Fields with_figures(Fields fields, const SessionStats& stats) {
    fields.insert(fields.end(), {{"inputs", stats.inputs},
                                 {"late_inputs", stats.late_inputs},
                                 {"turns", stats.turns},
                                 {"late_turns", stats.late_turns},
                                 {"slack_ms", in_milliseconds(stats.mean_slack())},
                                 {"round_trip_ms", in_milliseconds(stats.round_trip)},
                                 {"bytes_sent", stats.bytes_sent},
                                 {"bytes_received", stats.bytes_received},
                                 {"rollbacks", stats.rollbacks},
                                 {"resimulated_ticks", stats.resimulated_ticks},
                                 {"deepest_rollback", stats.deepest_rollback},
                                 {"snapshots", stats.snapshots},
                                 {"lanes", stats.lanes},
                                 {"datagrams", stats.datagrams}});
    return fields;
}

}  // namespace

ClientListener Reporter::listener(const std::string& match) {
    const auto on_join = [this, match](const Welcome& welcome, Tick tick) {
        Fields fields{{"match", match}, {"seat", welcome.seat}, {"seed", welcome.seed}, {"tick", tick}};
        log_.info("joined", fields);
        fields.emplace_back("clock_ns", local_now().time_since_epoch().count());
        events_.write("joined", fields);
    };
    const auto on_stats = [this, match](const ClientReport& report) {
        if (!report.match_time) return;
        const Fields fields{{"match", match},
                            {"tick", report.tick},
                            {"clock_ns", report.time.time_since_epoch().count()},
                            {"match_ns", report.match_time->time_since_epoch().count()}};
        events_.write("stats", with_figures(fields, report.stats));
    };
    return {on_join, on_stats, [this, match](const DesyncNotice& notice) { report_desync(match, notice); },
            [this, match](const ClientReport& report) { report_end(match, report); }};
}

void Reporter::report_desync(const std::string& match, const DesyncNotice& notice) {
    const FieldDifference first = notice.diff.fields.empty() ? FieldDifference{} : notice.diff.fields.front();
    Fields fields{{"match", match},
                  {"tick", notice.tick},
                  {"field", first.path},
                  {"server", first.left},
                  {"client", first.right}};
    if (!notice.note.empty()) fields.emplace_back("note", notice.note);
    log_.write(LogLevel::error, "desync", fields,
               format_desync(notice.tick, notice.seat, notice.client_build, notice.diff));
    events_.write("desync", fields);
}

void Reporter::report_end(const std::string& match, const ClientReport& report) {
    const SessionStats& stats = report.stats;
    if (stats.desyncs > 0) has_desynced_ = true;
    if (report.status == Status::refused || report.status == Status::disconnected) {
        Fields fields{{"match", match}, {"tick", report.tick}, {"message", report.message}};
        if (report.refusal) fields.emplace_back("reason", reason_name(*report.refusal));
        events_.write(report.status == Status::refused ? "refused" : "disconnected", fields);
        return;
    }
    if (!report.welcome && !report.end_cause) return;

    Fields fields{
        {"match", match}, {"tick", report.tick}, {"hash", hash_text(report.hash)}, {"desyncs", stats.desyncs}};
    fields.emplace_back("ending", report.message);
    if (report.end_cause) fields.emplace_back("cause", cause_name(*report.end_cause));
    if (report.result) fields.emplace_back("result", RawJson{to_json(rules_->info().result, *report.result)});
    if (report.status == Status::finished) log_.info("finished", fields);
    events_.write("finished", with_figures(fields, stats), Keep::always);
}

int Reporter::report_mismatch(const ReplayMismatch& mismatch) {
    const Fields fields{{"tick", mismatch.tick()}, {"note", mismatch.what()}};
    log_.error("desync", fields);
    events_.write("desync", fields);
    return exit_desync;
}

int Reporter::exit_status(const ClientReport& last) {
    if (last.status == Status::failed) throw Error{last.message};
    const bool has_failed = last.status == Status::refused || last.status == Status::disconnected;
    if (has_failed && !has_desynced_) throw Error{last.message};
    if (has_failed) log_.error("cannot go on", {{"reason", last.message}});
    return has_desynced_ ? exit_desync : exit_in_sync;
}

}  // namespace instep
