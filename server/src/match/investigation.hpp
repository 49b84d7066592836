#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include <instep/common/recording.hpp>

#include "match_context.hpp"
#include "protocol/job.hpp"

namespace instep {

struct Finding {
    enum class Verdict : std::uint8_t {
        confirmed,
        unconfirmed,  ///< No state came that could be judged.
        false_claim   ///< The state that came is the server's own, or is not of that tick.
    };

    Verdict verdict = Verdict::unconfirmed;
    DesyncNotice notice;
    std::shared_ptr<const DesyncReport> report;
};

/// One desync, from the client's claim to the fields that differ.
///
/// One job checks the uploaded state. Only if that confirms the claim does it use the match's allowance of reports, and
/// a second job then re-simulates the server's state, if need be, and compares the two.
class Investigation {
public:
    /// Secures the server's side of the evidence, before the history moves on. An established player's first desync is
    /// owed a report, whatever other clients have used up.
    Investigation(const MatchContext& match, const ClientInfo& client, Tick tick, bool is_established, bool is_first);
    Investigation(const Investigation&) = delete;
    Investigation& operator=(const Investigation&) = delete;
    ~Investigation() { hurry(); }

    [[nodiscard]] bool awaits_state() const { return evidence_ && !check_.is_started(); }
    /// The largest upload that is worth keeping.
    [[nodiscard]] std::size_t max_state_bytes() const { return awaits_state() ? max_state_bytes_ : 0; }
    /// Does nothing unless it `awaits_state`, as does `give_up`.
    void take_state(PackedState client_state);
    void give_up(std::string note);
    /// Cuts a re-simulation short.
    void hurry() { *is_wanted_ = false; }

    /// Starts the next job, if it is time. Null until there is a finding.
    [[nodiscard]] const Finding* advance(LocalTime now);

    struct Evidence;

private:
    void compare(LocalTime now);

    const MatchContext& match_;
    bool is_owed_report_;
    std::size_t max_state_bytes_;
    DesyncQuota::Slot slot_;
    DesyncNotice notice_;
    /// A job has it to itself while it runs.
    std::shared_ptr<Evidence> evidence_;
    std::shared_ptr<std::atomic<bool>> is_wanted_ = std::make_shared<std::atomic<bool>>(true);
    JobResult<Finding::Verdict> check_;
    JobResult<Finding> comparison_;
    std::optional<Finding> finding_;
};

/// For a state of the server's that does not load. Its report lets `check` show the same.
[[nodiscard]] Finding load_error_finding(const MatchContext& match, const ClientInfo& client, Tick tick,
                                         const FieldError& error);

}  // namespace instep
