#include "logged_match.hpp"

#include <algorithm>
#include <utility>

namespace instep {

LoggedMatch::LoggedMatch(const Rules& rules, MatchOptions options, MatchHost& server, std::unique_ptr<VirtualDisk> disk,
                         VirtualServerLog& log, const AnyVirtualMatch* hooks, LocalTime now)
    : rules_{rules}, options_{std::move(options)}, server_{server}, log_{log}, hooks_{hooks}, disk_{std::move(disk)} {
    if (disk_) journal_.emplace(*disk_, std::nullopt);
    match_.emplace(rules_, options_, static_cast<MatchHost&>(*this), now);
    note_hash(match_->status().tick, match_->status().hash);
}

bool LoggedMatch::knows(const Secret& secret) const {
    return std::ranges::count(match_->secrets(), secret) > 0;
}

void LoggedMatch::crash(bool loses_power, Rng& rng, LocalTime now) {
    needs_recovery_ = !match_->is_over();
    if (!needs_recovery_) return;
    const auto last_work = [&] {
        if (rng.chance(1, 2)) match_->advance(std::max(now, match_->next_deadline()));
    };
    disk_->crash_during(last_work, rng);
    if (loses_power) disk_->lose_power();
}

void LoggedMatch::recover(LocalTime now) {
    if (!std::exchange(needs_recovery_, false)) return;
    match_.reset();
    const MatchChoices& choices = journal_.emplace(*disk_, disk_->recover()).recovered()->checkpoint.choices;
    match_.emplace(rules_, choices.applied_to(options_), static_cast<MatchHost&>(*this), now);
    journal_->forget_recovered();
}

void LoggedMatch::note_hash(Tick tick, std::uint64_t hash) {
    const auto index = static_cast<std::size_t>(tick);
    if (log_.hashes.size() <= index) log_.hashes.resize(index + 1);
    log_.hashes[index] = hash;
}

void LoggedMatch::on_start(const MatchHeader& header, ByteView snapshot) {
    if (std::exchange(has_started_, true)) return;
    if (hooks_ != nullptr && hooks_->on_start) hooks_->on_start(header, snapshot);
}

void LoggedMatch::on_turn(Tick tick, ByteView turn, std::uint64_t hash, ByteView snapshot) {
    note_hash(tick, hash);
    if (hooks_ != nullptr && hooks_->on_turn) hooks_->on_turn(tick, turn, hash, snapshot);
}

void LoggedMatch::on_refusal(const ClientInfo& /*client*/, const Refusal& refusal) {
    log_.refusals.push_back(refusal);
}

void LoggedMatch::on_desync(const ClientInfo& /*client*/, const DesyncNotice& notice,
                            const std::shared_ptr<const DesyncReport>& report) {
    log_.desyncs.push_back(notice);
    if (report) log_.reports.push_back(report);
}

void LoggedMatch::on_unconfirmed_desync(const ClientInfo& /*client*/, const DesyncNotice& notice) {
    log_.unconfirmed_desyncs.push_back(notice);
}

}  // namespace instep
