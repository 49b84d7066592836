#pragma once

#include <optional>
#include <string>

#include "services.hpp"

namespace instep {

/// The half of a MatchHost that only listens: it turns what happens in one match into log lines, events, metrics and
/// files.
class MatchReporter : public MatchHost {
protected:
    MatchReporter(Services& services, const MatchOptions& options)
        : services_{services}, name_{options.name}, seed_{options.seed} {}

    /// Brings the metrics up to date.
    void report_counts(const Match& match);
    void report_second(const Match& match, LocalTime now);
    void report_failure(const std::string& reason);
    /// For when the last turn has been sealed.
    void close_replay(const Match& match);
    /// For when the match is over, and not merely ended: a desync on its last tick is known only then.
    void report_finish(const Match& match);
    /// The last call.
    void report_over();

private:
    void on_start(const MatchHeader& header, ByteView snapshot) override;
    void on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) override;
    void on_end(const MatchStatus& status) override;
    void on_join(const ClientInfo& client) override;
    void on_presence(const ClientInfo& client) override;
    void on_leave(const ClientInfo& client) override;
    void on_refusal(const ClientInfo& client, const Refusal& refusal) override;
    void on_desync(const DesyncNotice& notice, const std::shared_ptr<const DesyncReport>& report) override;

    [[nodiscard]] Fields describe(const ClientInfo& client) const;
    void announce(std::string_view event, const Fields& fields);

    Services& services_;
    std::string name_;
    std::uint64_t seed_;
    Tick tick_ = 0;
    std::uint64_t counted_inputs_ = 0;
    std::uint64_t counted_late_inputs_ = 0;
    std::optional<Storage::Replay> replay_;
};

}  // namespace instep
