#include "lane_control.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// A lane that has made up for no stall in this long closes.
constexpr Duration useless_after = 30s;
/// A lane that closes sooner than this after opening has failed, and the next one waits twice as long.
constexpr Duration trial = 40s;
constexpr Duration longest_rest = 5min;

/// The allowance starts here and doubles at intervals, so that a narrow link is overloaded by little when it is.
constexpr std::size_t first_allowance = 64;
constexpr Duration doubling_interval = 500ms;
/// Past the ceiling, it doubles only this often.
constexpr Duration probing_interval = 60s;

/// Plus two round trips.
constexpr Duration datagram_patience = 1s;
/// A gap this long in the server's messages, or in this process's running, says nothing about datagrams.
constexpr Duration outage = 400ms;

std::size_t doubled(std::size_t bytes, Duration elapsed, Duration interval) {
    constexpr Duration::rep enough = 8;
    return bytes << std::min(elapsed / interval, enough);
}

}  // namespace

void LaneControl::update(const Evidence& evidence, LocalTime now) {
    if (lane_ == ExtraLane::none) {
        if (now < rested_ || evidence.delays.sees_queue() || !evidence.delays.sees_stalls(changed_, now)) return;
        open(evidence.may_use_datagrams ? ExtraLane::datagrams : ExtraLane::connection, now);
    } else if (lane_ == ExtraLane::datagrams && are_datagrams_blocked(evidence, now)) {
        open(ExtraLane::connection, now);
    } else if (evidence.delays.sees_queue()) {
        if (lane_ == ExtraLane::datagrams) ceiling_ = std::max(allowance(now) / 2, first_allowance);
        close(now);
    } else if (now - std::max(changed_, evidence.helped) > useless_after) {
        close(now);
    }
}

std::size_t LaneControl::allowance(LocalTime now) const {
    if (lane_ != ExtraLane::datagrams) return 0;
    return std::min({doubled(first_allowance, now - changed_, doubling_interval),
                     doubled(ceiling_, now - changed_, probing_interval), DatagramLane::max_allowance});
}

void LaneControl::open(ExtraLane lane, LocalTime now) {
    lane_ = lane;
    changed_ = updated_ = unanswered_since_ = now;
}

void LaneControl::close(LocalTime now) {
    rest_ = now - changed_ < trial ? std::min(2 * rest_, longest_rest) : shortest_rest;
    lane_ = ExtraLane::none;
    changed_ = now;
    rested_ = now + rest_;
}

bool LaneControl::are_datagrams_blocked(const Evidence& evidence, LocalTime now) {
    const bool was_away = now - std::exchange(updated_, now) > outage;
    if (was_away || now - evidence.server_heard > outage) unanswered_since_ = now;
    return now - std::max(unanswered_since_, evidence.datagram_heard) > datagram_patience + 2 * evidence.round_trip;
}

}  // namespace instep
