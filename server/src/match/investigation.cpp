#include "investigation.hpp"

#include <exception>
#include <utility>

#include <instep/common/job.hpp>

namespace instep {
namespace {

/// The state at the end of the recording; empty unless re-simulating leads to the hash that the server sealed.
Bytes resimulate(const Rules& rules, const Recording& recording) {
    const auto simulation = rules.load(recording.snapshot);
    for (const SealedTurn& sealed : recording.turns) simulation->step(sealed.turn);
    Bytes state;
    simulation->save(state);
    if (!recording.turns.empty() && hash_bytes(state) != recording.turns.back().hash) state.clear();
    return state;
}

Finding examine(const Rules& rules, DesyncNotice notice, const std::shared_ptr<DesyncReport>& report,
                const PackedState& upload) {
    Finding finding{std::move(notice), report};
    std::string& note = finding.notice.note;
    try {
        if (report->server_state.empty()) report->server_state = resimulate(rules, report->history);
        if (!upload.compressed.empty()) report->client_state = upload.unpack();

        if (report->client_state.empty()) {
            note = "the client's state did not arrive, or was far larger than the server's";
        } else if (report->server_state.empty()) {
            note = "the server cannot re-simulate its own history: run `check` on the report";
        } else if (report->server_state == report->client_state) {
            finding.is_false_claim = true;
        } else {
            finding.notice.diff = diff_states(rules.info().state, report->server_state, report->client_state);
        }
    } catch (const std::exception& error) {
        note = std::string{"the states cannot be compared: "} + error.what();
        report->client_state.clear();
    }
    return finding;
}

}  // namespace

Investigation::Investigation(const MatchHeader& header, const ClientInfo& client, Tick tick)
    : notice_{.tick = tick, .seat = client.seat, .client_build = client.build, .server_build = header.build},
      report_{std::make_shared<DesyncReport>(
          DesyncReport{.tick = tick, .seat = client.seat, .player = client.name, .client_build = client.build})} {}

void Investigation::gather(const MatchHeader& header, const History& history) {
    auto recording = history.recording_up_to(notice_.tick, header);
    if (!recording) return give_up("the server no longer holds that tick");
    report_->history = std::move(*recording);
    append(report_->server_state, history.snapshot_at(notice_.tick));
}

void Investigation::give_up(std::string note) {
    notice_.note = std::move(note);
    finding_ = {notice_};
    report_.reset();
}

void Investigation::compare_with(PackedState client_state, const Rules& rules, JobRunner& jobs) {
    job_ = start_job(jobs, [&rules, notice = notice_, report = std::move(report_), upload = std::move(client_state)] {
        return examine(rules, notice, report, upload);
    });
}

const Finding* Investigation::finding() const {
    if (finding_) return &*finding_;
    return is_done(job_) ? &job_.get() : nullptr;
}

}  // namespace instep
