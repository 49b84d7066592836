#include "delay_monitor.hpp"

#include <utility>

#include "protocol/link.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

constexpr Duration stall_window = 20s;
constexpr Duration period = 5s;
/// Jitter and a single lost datagram stay below this.
constexpr Duration slow = 25ms;
/// Less than a tick at the highest rate, by which each message behind a lost one is faster than the last.
constexpr Duration faster = 3ms;
constexpr int not_faster_in_a_queue = 5;
/// No repair of a loss takes this long. A full queue may deliver in bursts, which look like stalls.
constexpr Duration longest_stall = 1500ms;

}  // namespace

bool DelayMonitor::sees_stalls(LocalTime since, LocalTime now) const {
    return stalls_.front() > std::max(since, now - stall_window);
}

void DelayMonitor::add(OneWay& way, Duration transit, bool is_excused, LocalTime now) {
    if (now >= way.period_end) {
        way.fastest = {Duration::max(), way.fastest[0]};
        way.period_end = now + period;
    }
    way.fastest[0] = std::min(way.fastest[0], transit);
    const Duration change = transit - std::exchange(way.last, transit).value_or(transit);
    if (change > min_stall && !is_excused) stalls_ = {stalls_[1], stalls_[2], now};

    if (way.delay() < slow || is_excused) {
        way.last_prompt = now;
        way.not_faster = 0;
        way.is_queueing = false;
        return;
    }
    way.not_faster = change > -faster ? std::min(way.not_faster + 1, not_faster_in_a_queue) : 0;
    if (way.not_faster == not_faster_in_a_queue || now - way.last_prompt > longest_stall) way.is_queueing = true;
}

}  // namespace instep
