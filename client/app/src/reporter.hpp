#pragma once

#include <atomic>
#include <memory>
#include <string>

#include <instep/client/connect.hpp>
#include <instep/common/log.hpp>
#include <instep/common/replay_player.hpp>

namespace instep {

/// Tells of a client's matches: as events with `--json`, and in the log.
class Reporter {
public:
    Reporter(std::shared_ptr<const Rules> rules, bool json, const LogSink& sink)
        : rules_{std::move(rules)}, events_{json}, log_{sink ? Log{LogLevel::info, sink} : Log{}} {}

    /// For a client that joins `match`. The reporter must outlive that client.
    [[nodiscard]] ClientListener listener(const std::string& match);

    /// The program's exit status, given how its last match ended. Throws `Error` with the reason if the match failed,
    /// or if the client was refused or cut off without ever having been out of sync.
    [[nodiscard]] int exit_status(const ClientReport& last);
    /// For a replay that this build did not reproduce. Returns the program's exit status.
    [[nodiscard]] int report_mismatch(const ReplayMismatch& mismatch);

    [[nodiscard]] EventWriter& events() { return events_; }

private:
    void report_desync(const std::string& match, const DesyncNotice& notice);
    void report_end(const std::string& match, const ClientReport& report);

    std::shared_ptr<const Rules> rules_;
    EventWriter events_;
    Log log_;
    std::atomic<bool> has_desynced_ = false;
};

}  // namespace instep
