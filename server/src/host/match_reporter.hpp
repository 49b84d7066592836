#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "hooks/match_hooks.hpp"
#include "match_files.hpp"
#include "services.hpp"

namespace instep {

/// Turns what happens in one match into log lines, events, metrics, files and calls of the owner's hooks. Use it on the
/// match's strand, unless a call says otherwise.
class MatchReporter final : public MatchObserver {
public:
    /// `number` tells apart the matches of this run. `files` is null without a state folder.
    MatchReporter(Services& services, const std::shared_ptr<MatchMailbox>& mailbox, std::uint64_t number,
                  std::shared_ptr<MatchFiles> files);

    /// Names the match and its tick if the game crashes.
    [[nodiscard]] const std::shared_ptr<CrashNote>& crash_note() const { return crash_note_; }
    /// For `MatchFiles::Handlers`.
    [[nodiscard]] std::shared_ptr<const std::optional<ReplayMark>> mark_replay();

    /// One of these comes first: the match is new, or is taken up where an earlier run left it.
    void on_create(const Match& match);
    void on_recover(const MatchHeader& header, const RecoveredMatch& recovered);

    /// Brings the metrics up to date.
    void report_counts(const Match& match);
    void report_second(const Match& match, LocalTime now);
    /// From any thread.
    [[nodiscard]] Tick last_tick();
    /// The last call, from any thread. If the match has not ended, it has failed for this reason. Whatever the match
    /// still does is not reported.
    void close(const std::string& reason) { close(GameFailure{reason}); }
    void close(GameFailure failure);
    /// In place of `close`: reports no end, since there is no match, or since another run is to go on with it.
    void close_quietly();

private:
    void on_start(const MatchHeader& header, ByteView snapshot) override;
    void on_seal(Tick tick, ByteView turn) override;
    void on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) override;
    void on_end(const MatchStatus& status, ByteView snapshot) override;
    void on_pause(bool is_paused, const ClientInfo* silent) override;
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
    void announce_finished(const MatchEnding& ending, const std::optional<Bytes>& result);
    [[nodiscard]] Fields describe(const ClientInfo& client) const;
    void announce(std::string_view event, const Fields& fields, Keep keep = Keep::if_room);

    Services& services_;
    std::string name_;
    std::string id_;
    std::uint64_t number_;
    std::shared_ptr<MatchFiles> files_;
    std::shared_ptr<CrashNote> crash_note_ = std::make_shared<CrashNote>();
    MatchHooks hooks_;

    std::mutex mutex_;
    MatchPhase phase_ = MatchPhase::waiting;
    /// An earlier run has reported the end.
    bool was_reported_ = false;
    std::uint64_t seed_ = 0;
    Tick tick_ = 0;
    /// The turn of the step that is running, if one is.
    Bytes sealed_turn_;
    bool is_stepping_ = false;
    std::uint64_t hash_ = 0;
    std::uint64_t desyncs_ = 0;
    std::uint64_t counted_inputs_ = 0;
    std::uint64_t counted_late_inputs_ = 0;
    /// With a state folder, the replay's name is chosen before the first checkpoint, so that no crash leaves two.
    std::optional<ReplayMark> planned_replay_;
    std::optional<Storage::Replay> replay_;
};

}  // namespace instep
