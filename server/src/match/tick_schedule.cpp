#include "tick_schedule.hpp"

namespace instep {
namespace {

/// Further behind than this, the server skips the lost time instead of racing through it.
constexpr std::chrono::milliseconds max_lateness{250};

}  // namespace

LocalTime TickSchedule::time_of(Tick tick) const {
    return created_ + Duration{epoch_.value().server_ns} + length_of(tick + skipped());
}

MatchTime TickSchedule::match_time(LocalTime now) const {
    if (!epoch_) return {};
    return epoch_->paused_at ? due_time(*epoch_->paused_at, tick_rate_) : MatchTime{now - time_of(0)};
}

LocalTime TickSchedule::due(Tick tick) const {
    return epoch_ && !epoch_->paused_at ? time_of(tick) : never;
}

void TickSchedule::start(std::optional<Duration> phase, LocalTime now) {
    Duration wait_for_phase{};
    if (phase) {
        const MatchTime time{now.time_since_epoch() - *phase};
        wait_for_phase = due_time(due_tick(time, tick_rate_) + 1, tick_rate_) - time;
    }
    const ServerTime tick_zero = server_time(now) + wait_for_phase - length_of(first_tick_);
    epoch_.emplace().server_ns = static_cast<std::uint64_t>(std::max(tick_zero, {}).time_since_epoch().count());
}

/// By whole ticks, which keeps the match's place among the others.
Duration TickSchedule::skip_lost_time(Tick tick, LocalTime now) {
    const LocalTime was_due = time_of(tick);
    if (now - was_due <= max_lateness) return {};
    epoch_.value().skipped += due_tick(MatchTime{now - was_due}, tick_rate_);
    return time_of(tick) - was_due;
}

void TickSchedule::set_paused(bool is_paused, Tick tick, LocalTime now) {
    Epoch& epoch = epoch_.value();
    if (epoch.paused_at && !is_paused) epoch.skipped += due_tick(MatchTime{now - time_of(tick)}, tick_rate_);
    epoch.paused_at = is_paused ? std::optional{tick} : std::nullopt;
}

}  // namespace instep
