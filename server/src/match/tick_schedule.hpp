#pragma once

#include <algorithm>
#include <optional>

#include "protocol/messages.hpp"

namespace instep {

/// When each turn of one match is due, through its start, its pauses and the time that it skips.
class TickSchedule {
public:
    /// The server's clock starts as if the match had been running since tick 0, which keeps every time positive.
    TickSchedule(int tick_rate, Tick first_tick, LocalTime now)
        : tick_rate_{tick_rate}, first_tick_{first_tick}, created_{now - length_of(first_tick)} {}

    [[nodiscard]] Tick first_tick() const { return first_tick_; }
    /// Empty until `start`.
    [[nodiscard]] const std::optional<Epoch>& epoch() const { return epoch_; }
    [[nodiscard]] Tick skipped() const { return epoch_ ? epoch_->skipped : 0; }

    [[nodiscard]] ServerTime server_time(LocalTime now) const { return ServerTime{std::max(now, created_) - created_}; }
    /// Zero until `start`.
    [[nodiscard]] MatchTime match_time(LocalTime now) const;
    /// `never` before the start and during a pause.
    [[nodiscard]] LocalTime due(Tick tick) const;

    /// `phase` is as in `MatchOptions`.
    void start(std::optional<Duration> phase, LocalTime now);
    /// If turn `tick` is too late to race through, skips the lost time, and returns how much that is.
    Duration skip_lost_time(Tick tick, LocalTime now);
    /// After `start`. `tick` is the last that was sealed. Saying the same again changes nothing.
    void set_paused(bool is_paused, Tick tick, LocalTime now);

private:
    [[nodiscard]] Duration length_of(Tick ticks) const { return due_time(ticks, tick_rate_).time_since_epoch(); }
    [[nodiscard]] LocalTime time_of(Tick tick) const;

    int tick_rate_;
    Tick first_tick_;
    LocalTime created_;
    std::optional<Epoch> epoch_;
};

}  // namespace instep
