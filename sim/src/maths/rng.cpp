#include <instep/sim/rng.hpp>

#include <string>

#include <instep/sim/error.hpp>
#include <instep/sim/trig.hpp>

namespace instep {

Vec2 Rng::direction(Caller caller) {
    const detail::Phase phase = next(caller);
    return {detail::sin_of(phase + detail::quarter_turn), detail::sin_of(phase)};
}

void Rng::fail_on_bound(std::int64_t bound) {
    throw Error{"cannot draw a random number below " + std::to_string(bound) + ": is the list to choose from empty?"};
}

void Rng::validate() const {
    if (increment_ % 2 == 0) throw DecodeError{"a random generator's increment is even"};
}

std::optional<std::int64_t> draws_between(const Rng& from, const Rng& to) {
    if (from.increment_ != to.increment_ || from.increment_ % 2 == 0) return std::nullopt;

    // A jump of 2^k draws flips bit k of the state and keeps the bits below it, so the distance comes out bit by bit.
    std::uint64_t state = from.state_;
    std::uint64_t jump_multiplier = Rng::multiplier;
    std::uint64_t jump_increment = from.increment_;
    std::uint64_t draws = 0;
    for (std::uint64_t bit = 1; bit != 0; bit <<= 1U) {
        if (((state ^ to.state_) & bit) != 0) {
            state = state * jump_multiplier + jump_increment;
            draws |= bit;
        }
        jump_increment *= jump_multiplier + 1;
        jump_multiplier *= jump_multiplier;
    }
    return static_cast<std::int64_t>(draws);
}

}  // namespace instep
