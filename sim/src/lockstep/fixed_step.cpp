#include <instep/sim/fixed_step.hpp>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::int64_t billion = std::nano::den;

}  // namespace

FixedStep::FixedStep(int tick_rate, int max_catch_up) : tick_rate_{tick_rate}, max_catch_up_{max_catch_up} {
    if (tick_rate < min_tick_rate || tick_rate > max_tick_rate) {
        throw Error{"a tick rate of " + std::to_string(tick_rate) + " is outside " + std::to_string(min_tick_rate) +
                    " to " + std::to_string(max_tick_rate)};
    }
    if (max_catch_up < 1) throw Error{"max_catch_up must be at least 1"};
}

int FixedStep::advance(std::chrono::nanoseconds elapsed) {
    // Whole seconds are taken out first, since nanoseconds times the rate could overflow.
    const std::int64_t nanoseconds = std::max<std::int64_t>(elapsed.count(), 0);
    progress_ += nanoseconds % billion * tick_rate_;
    const Tick due = nanoseconds / billion * tick_rate_ + progress_ / billion;
    progress_ %= billion;

    const Tick taken = std::min<Tick>(due, max_catch_up_);
    ticks_ += taken;
    dropped_ += due - taken;
    return static_cast<int>(taken);
}

Fixed FixedStep::blend() const {
    return Fixed::from_raw(static_cast<std::int32_t>(progress_ * Fixed::raw_one / billion));
}

std::chrono::nanoseconds FixedStep::until_next_tick() const {
    return std::chrono::nanoseconds{(billion - progress_ + tick_rate_ - 1) / tick_rate_};
}

}  // namespace instep
