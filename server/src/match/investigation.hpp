#pragma once

#include <future>
#include <memory>
#include <optional>

#include <instep/common/desync_notice.hpp>
#include <instep/server/match.hpp>

#include "history.hpp"

namespace instep {

struct Finding {
    DesyncNotice notice;
    std::shared_ptr<const DesyncReport> report;
    /// The client uploaded the very state that the server has.
    bool is_false_claim = false;
};

/// One desync, from the client's claim to the fields that differ. The costly part runs as a job.
class Investigation {
public:
    Investigation(const MatchHeader& header, const ClientInfo& client, Tick tick);

    /// Secures the server's side of the evidence, which must happen before the history moves on.
    void gather(const MatchHeader& header, const History& history);
    /// Ends it without looking, and gives the reason.
    void give_up(std::string note);

    [[nodiscard]] bool awaits_state() const { return !job_.valid() && !finding_; }
    /// Nothing in `compressed` means that the client's state did not come.
    void compare_with(PackedState client_state, const Rules& rules, JobRunner& jobs);

    /// Null until there is one.
    [[nodiscard]] const Finding* finding() const;

private:
    DesyncNotice notice_;
    std::shared_ptr<DesyncReport> report_;
    std::shared_future<Finding> job_;
    std::optional<Finding> finding_;
};

}  // namespace instep
