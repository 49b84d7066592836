#pragma once

#include <instep/server/server.hpp>

#include "connection_count.hpp"
#include "datagram_router.hpp"
#include "fault_log.hpp"
#include "hooks/hook_threads.hpp"
#include "hooks/match_factory.hpp"
#include "hooks/running_matches.hpp"
#include "operations/ban_list.hpp"
#include "operations/metrics.hpp"
#include "recovery/ring_file.hpp"
#include "recovery/state_folder.hpp"
#include "storage.hpp"
#include "workers.hpp"

namespace instep {

/// What every part of a server shares. Any thread may use all of it.
struct Services {
    const std::shared_ptr<const Rules> rules;
    const ServerOptions options;
    Log& log;
    EventWriter& events;
    /// Hooks that outlast the server keep it alive.
    const std::shared_ptr<MatchFactory> factory;
    /// Null without `--state`.
    const std::unique_ptr<const StateFolder> state;

    RunningMatches running{};
    BanList bans{options};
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
    /// Null without `--state`.
    const std::unique_ptr<RingFlusher> ring_flusher = state ? std::make_unique<RingFlusher>() : nullptr;
    HookThreads hook_threads{};

    [[nodiscard]] const AnyServerHooks& hooks() const { return factory->hooks(); }

    void report_hook_failure(std::string_view hook, const std::string& match, const std::string& reason) {
        log.error("a hook failed", {{"hook", hook}, {"match", match}, {"reason", reason}});
    }

    /// For one that an earlier run left.
    void report_kept_match(const std::string& match, const std::string& id, const std::string& reason) {
        log.error("a match cannot be resumed, and its files are kept",
                  {{"match", match}, {"id", id}, {"reason", reason}});
    }

    /// `who` says whom it was, as far as that is known.
    void report_refusal(const Refusal& refusal, Fields who) {
        metrics.count_refusal(refusal.reason);
        who.emplace_back("reason", reason_name(refusal.reason));
        who.emplace_back("detail", refusal.text);
        faults.warning("refused", who, reason_name(refusal.reason));
    }
};

}  // namespace instep
