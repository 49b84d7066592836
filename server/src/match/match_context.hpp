#pragma once

#include <instep/server/match.hpp>

#include "desync_quota.hpp"
#include "downloads.hpp"
#include "sequencer.hpp"

namespace instep {

/// The parts of a match that each of its clients works with. All of them outlive those clients.
struct MatchContext {
    const Rules& rules;
    const MatchOptions& options;
    Transport& transport;
    DatagramTransport& datagrams;
    JobRunner& jobs;
    MatchObserver& observer;
    Sequencer& sequencer;
    Downloads& downloads;
    DesyncQuota& desync_quota;
    /// Null unless the match is to outlive the process.
    Journal* journal;
};

}  // namespace instep
