#pragma once

#include <instep/server/server.hpp>

#include "connection_count.hpp"
#include "datagram_router.hpp"
#include "fault_log.hpp"
#include "operations/metrics.hpp"
#include "storage.hpp"
#include "workers.hpp"

namespace instep {

/// What every part of a server shares. Any thread may use all of it.
struct Services {
    const std::shared_ptr<const Rules> rules;
    const ServerOptions options;
    Log& log;
    EventWriter& events;

    FaultLog faults{log};
    Metrics metrics{};
    ConnectionCount connections{options.limits};
    /// Open while there is an `Acceptor`.
    DatagramRouter datagrams{};
    /// They compress snapshots.
    Workers quick_workers{4};
    /// They re-simulate and compare states.
    Workers slow_workers{2};
    Storage storage{options.storage, metrics, log, faults};

    /// `who` says whom it was, as far as that is known.
    void report_refusal(const Refusal& refusal, Fields who) {
        metrics.count_refusal(refusal.reason);
        who.emplace_back("reason", reason_name(refusal.reason));
        who.emplace_back("detail", refusal.text);
        faults.warning("refused", who, reason_name(refusal.reason));
    }
};

}  // namespace instep
