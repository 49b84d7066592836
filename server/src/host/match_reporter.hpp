#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "services.hpp"

namespace instep {

/// Turns what happens in one match into log lines, events, metrics and files. Use it on the match's strand, unless a
/// call says otherwise.
class MatchReporter final : public MatchObserver {
public:
    /// `number` tells apart the matches that have had one name.
    MatchReporter(Services& services, const MatchOptions& options, std::uint64_t number)
        : services_{services}, name_{options.name}, seed_{options.seed}, number_{number} {}

    /// Brings the metrics up to date.
    void report_counts(const Match& match);
    void report_second(const Match& match, LocalTime now);
    /// From any thread.
    [[nodiscard]] Tick last_tick();
    /// The last call, from any thread. If the match has not ended, it has failed for this reason. Whatever the match
    /// still does is not reported.
    void close(const std::string& reason);

private:
    void on_start(const MatchHeader& header, ByteView snapshot) override;
    void on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) override;
    void on_end(const MatchStatus& status, ByteView snapshot) override;
    void on_join(const ClientInfo& client) override;
    void on_presence(const ClientInfo& client) override;
    void on_leave(const ClientInfo& client) override;
    void on_refusal(const ClientInfo& client, const Refusal& refusal) override;
    void on_desync(const ClientInfo& client, const DesyncNotice& notice,
                   const std::shared_ptr<const DesyncReport>& report) override;
    void on_unconfirmed_desync(const ClientInfo& client, const DesyncNotice& notice) override;

    /// Runs `report` under the lock, unless the reporter is closed.
    void unless_closed(const auto& report);
    void report_end(const MatchEnding& ending, const std::optional<Bytes>& result, ByteView snapshot);
    [[nodiscard]] Fields describe(const ClientInfo& client) const;
    void announce(std::string_view event, const Fields& fields, Keep keep = Keep::if_room);

    Services& services_;
    std::string name_;
    std::uint64_t seed_;
    std::uint64_t number_;

    std::mutex mutex_;
    MatchPhase phase_ = MatchPhase::waiting;
    Tick tick_ = 0;
    std::uint64_t hash_ = 0;
    std::uint64_t desyncs_ = 0;
    std::uint64_t counted_inputs_ = 0;
    std::uint64_t counted_late_inputs_ = 0;
    std::optional<Storage::Replay> replay_;
};

}  // namespace instep
