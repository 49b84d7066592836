#include "investigation.hpp"

#include <exception>
#include <utility>

#include "protocol/job.hpp"
#include "state/document.hpp"

namespace instep {

struct Investigation::Evidence {
    DesyncReport report;
    /// Where the report starts.
    Excerpt lead_up;
    /// From the nearest state that the server holds.
    Excerpt nearest;
    std::uint64_t server_hash = 0;
};

namespace {

using Verdict = Finding::Verdict;

/// An upload may be twice the server's state plus this. One tick cannot honestly lead further apart.
constexpr std::size_t upload_margin = std::size_t{1} << 20U;

DesyncNotice notice_for(const MatchContext& match, const ClientInfo& client, Tick tick) {
    return {.tick = tick,
            .seat = client.seat,
            .client_build = client.build,
            .server_build = match.sequencer.header().build};
}

DesyncReport report_for(const MatchContext& match, const ClientInfo& client, Tick tick) {
    return {.tick = tick,
            .seat = client.seat,
            .player = client.name,
            .client_build = client.build,
            .history = {match.sequencer.header()}};
}

std::shared_ptr<const DesyncReport> with_history(DesyncReport report, Excerpt lead_up) {
    report.history.first_tick = lead_up.first_tick;
    report.history.snapshot = *lead_up.snapshot;
    report.history.turns = std::move(lead_up.turns);
    return std::make_shared<const DesyncReport>(std::move(report));
}

bool fits(const Schema& schema, ByteView state) {
    try {
        static_cast<void>(Layout{schema}.read(state));
        return true;
    } catch (const DecodeError&) {
        return false;
    }
}

Verdict check_upload(const Rules& rules, Investigation::Evidence& evidence, const PackedState& upload) {
    Bytes& state = evidence.report.client_state;
    try {
        state = upload.unpack();
        const bool is_of_that_tick = ByteReader{state}.number<Tick>() == evidence.report.tick;
        if (!is_of_that_tick || hash_snapshot(rules.info().state, state) == evidence.server_hash)
            return Verdict::false_claim;
    } catch (const DecodeError&) {
        return Verdict::false_claim;
    }
    // A `serialize` that branches gives states that do not fit the schema, on the server too.
    const Schema& schema = rules.info().state;
    return fits(schema, state) || !fits(schema, *evidence.nearest.snapshot) ? Verdict::confirmed : Verdict::unconfirmed;
}

Finding compare_states(const Rules& rules, DesyncNotice notice, Investigation::Evidence& evidence, bool may_report,
                       const std::atomic<bool>& is_wanted) {
    DesyncReport& report = evidence.report;
    const auto server_state = evidence.nearest.resimulate(rules, [&] { return may_report && is_wanted; });
    try {
        if (server_state) notice.diff = diff_states(rules.info().state, *server_state, report.client_state);
    } catch (const std::exception& error) {
        notice.note = std::string{"the states cannot be compared: "} + error.what();
        report.client_state.clear();
    }
    if (!may_report) {
        notice.note = "this match has had too many desyncs in the last minutes to report each";
        return {Verdict::confirmed, std::move(notice)};
    }
    if (server_state) {
        report.server_state = *server_state;
    } else {
        notice.note = is_wanted ? "the server cannot re-simulate its own history: run `check` on the report"
                                : "the server stopped before it could name the fields: run `diff` on the report";
    }
    return {Verdict::confirmed, std::move(notice), with_history(std::move(report), std::move(evidence.lead_up))};
}

}  // namespace

Investigation::Investigation(const MatchContext& match, const ClientInfo& client, Tick tick, bool is_established,
                             bool is_first)
    : match_{match},
      is_owed_report_{is_established && is_first},
      max_state_bytes_{2 * match.sequencer.history().snapshot_size() + upload_margin},
      slot_{match.desync_quota.take_slot(is_established, max_state_bytes_)},
      notice_{notice_for(match, client, tick)} {
    const History& history = match.sequencer.history();
    const std::optional<HeldTurn> sealed = history.turn_at(tick);
    if (slot_ && sealed) {
        evidence_ = std::make_shared<Evidence>(Evidence{report_for(match, client, tick), history.lead_up_to(tick),
                                                        history.excerpt(tick, tick), sealed->hash});
        return;
    }
    slot_.reset();
    notice_.note =
        sealed ? "the server is looking into too many desyncs at once" : "the server no longer holds that tick";
    finding_ = {Verdict::unconfirmed, notice_};
}

void Investigation::give_up(std::string note) {
    if (!awaits_state()) return;
    evidence_.reset();
    slot_.reset();
    notice_.note = std::move(note);
    finding_ = {Verdict::unconfirmed, notice_};
}

void Investigation::take_state(PackedState client_state) {
    if (client_state.compressed.empty()) give_up("the client's state is far larger than the server's");
    if (!awaits_state()) return;
    auto work = [&rules = match_.rules, evidence = evidence_, upload = std::move(client_state)] {
        return check_upload(rules, *evidence, upload);
    };
    check_ = {match_.jobs, std::move(work), &JobRunner::run_slow};
}

const Finding* Investigation::advance(LocalTime now) {
    if (evidence_ && check_.is_done()) compare(now);
    if (finding_) return &*finding_;
    return comparison_.is_done() ? &comparison_.get() : nullptr;
}

void Investigation::compare(LocalTime now) {
    const std::shared_ptr<Evidence> evidence = std::exchange(evidence_, nullptr);
    if (check_.get() != Verdict::confirmed) {
        notice_.note = "the client's state does not have the fields of the server's";
        finding_ = {check_.get(), notice_};
        return;
    }
    const bool may_report = is_owed_report_ || match_.desync_quota.take_report(now);
    auto work = [&rules = match_.rules, notice = notice_, evidence, may_report, is_wanted = is_wanted_] {
        return compare_states(rules, notice, *evidence, may_report, *is_wanted);
    };
    comparison_ = {match_.jobs, std::move(work), &JobRunner::run_slow};
}

Finding load_error_finding(const MatchContext& match, const ClientInfo& client, Tick tick, const FieldError& error) {
    Finding finding{Verdict::confirmed, notice_for(match, client, tick)};
    finding.notice.diff = {{{.path = error.field(), .left = "saves it", .right = "cannot load it"}}, 1};
    finding.notice.note = error.cause();
    const History& history = match.sequencer.history();
    if (tick >= history.first_tick()) {
        finding.report = with_history(report_for(match, client, tick), history.lead_up_to(tick));
    }
    return finding;
}

}  // namespace instep
