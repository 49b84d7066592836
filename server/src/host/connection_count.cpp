#include "connection_count.hpp"

namespace instep {

std::variant<ConnectionCount::Permit, Refusal> ConnectionCount::take(const std::string& origin) {
    const std::size_t per_address = limits_.connections_per_address.value_or(
        is_loopback(origin) ? limits_.connections : ServerLimits::default_per_address);
    {
        const std::scoped_lock lock{mutex_};
        if (total_ >= limits_.connections) return Refusal{Reason::busy, "the server has too many connections"};
        std::size_t& held = by_origin_[origin];
        if (held >= per_address) return Refusal{Reason::busy, "there are too many connections from this address"};
        ++held;
        ++total_;
    }
    return Permit{this, [origin](ConnectionCount* count) { count->release(origin); }};
}

void ConnectionCount::release(const std::string& origin) {
    const std::scoped_lock lock{mutex_};
    --total_;
    if (--by_origin_[origin] == 0) by_origin_.erase(origin);
}

std::size_t ConnectionCount::total() const {
    const std::scoped_lock lock{mutex_};
    return total_;
}

}  // namespace instep
