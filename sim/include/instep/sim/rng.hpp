#pragma once

#include <instep/sim/detail/draw_log.hpp>
#include <instep/sim/fixed.hpp>
#include <instep/sim/vec2.hpp>

#include <cereal/cereal.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

namespace instep {

/// PCG32 (XSH-RR 64/32), with ranges and a shuffle of our own, since the standard library's differ between vendors.
/// It is not cryptographic.
///
/// Draw once per statement: C++ leaves the order of a call's arguments and an operator's operands to the compiler.
/// Leave out each function's last argument, which lets `explain` name the line that drew.
class Rng {
    using Caller = std::source_location;

public:
    constexpr Rng() : Rng{0} {}

    /// Generators with different streams (of which 63 bits count) give different sequences from one seed.
    constexpr explicit Rng(std::uint64_t seed, std::uint64_t stream = 0) : increment_{stream * 2 + 1} {
        advance();
        state_ += seed;
        advance();
    }

    constexpr std::uint32_t next(Caller caller = Caller::current()) { return logged(advance(), draw_values, caller); }

    /// Two draws, the high half first.
    constexpr std::uint64_t next64(Caller caller = Caller::current()) {
        const std::uint64_t high = next(caller);
        return (high << 32U) | next(caller);
    }

    /// Uniform in [0, bound). Throws `Error` unless `bound` is from 1 to 2^32, as when it is an empty list's size.
    constexpr std::uint32_t below(std::int64_t bound, Caller caller = Caller::current()) {
        if (bound == draw_values) return next(caller);
        if (bound < 1 || bound > draw_values) [[unlikely]]
            fail_on_bound(bound);
        for (const auto size = static_cast<std::uint32_t>(bound);;) {
            // Draws under 2^32 mod size would favour small results. Only a draw under `size` can be one of them.
            const std::uint32_t draw = advance();
            if (draw >= size || draw >= (0U - size) % size) return logged(draw % size, bound, caller);
        }
    }

    /// Uniform from `low` to `high`, both included, in either order.
    constexpr std::int32_t between(std::int32_t low, std::int32_t high, Caller caller = Caller::current()) {
        if (high < low) std::swap(low, high);
        return static_cast<std::int32_t>(std::int64_t{low} + below(std::int64_t{high} - low + 1, caller));
    }

    constexpr Fixed between(Fixed low, Fixed high, Caller caller = Caller::current()) {
        return Fixed::from_raw(between(low.raw(), high.raw(), caller));
    }

    /// A point in the box with these corners. Draws x, then y.
    constexpr Vec2 between(Vec2 low, Vec2 high, Caller caller = Caller::current()) {
        const Fixed x = between(low.x, high.x, caller);
        const Fixed y = between(low.y, high.y, caller);
        return {x, y};
    }

    /// A unit vector at a uniform angle.
    Vec2 direction(Caller caller = Caller::current());

    /// True with the given probability: never at 0, always at 1. One draw.
    constexpr bool chance(Fixed probability, Caller caller = Caller::current()) {
        return static_cast<std::int32_t>(below(Fixed::raw_one, caller)) < probability.raw();
    }

    /// True `times` out of `out_of`, exactly.
    constexpr bool chance(std::uint32_t times, std::uint32_t out_of, Caller caller = Caller::current()) {
        return below(out_of, caller) < times;
    }

    /// Without these, a float would be cut to an integer. Write `between(0.25_fx, 0.75_fx)`.
    template <std::floating_point FloatNeedsSuffix_fx>
    void below(FloatNeedsSuffix_fx) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.
    template <class A, class B>
        requires(std::floating_point<A> || std::floating_point<B>)
    void between(A, B) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.
    template <class A, class B>
        requires(std::floating_point<A> || std::floating_point<B>)
    void chance(A, B) = delete;  // Floats differ between machines: write 0.5_fx, not 0.5.

    /// Fisher-Yates, from the back, for a random-access range of fewer than 2^32 items.
    template <class Range>
    constexpr void shuffle(Range&& items, Caller caller = Caller::current()) {
        const auto first = std::begin(items);
        for (auto left = std::end(items) - first; left > 1; --left) {
            const auto chosen = static_cast<decltype(left)>(below(static_cast<std::uint32_t>(left), caller));
            std::iter_swap(first + chosen, first + (left - 1));
        }
    }

    /// A generator with a seed and a stream drawn from this one. Its draws do not disturb this one's.
    [[nodiscard]] constexpr Rng split(Caller caller = Caller::current()) {
        const std::uint64_t seed = next64(caller);
        const std::uint64_t stream = next64(caller);
        return Rng{seed, stream};
    }

    /// The generator whose serialized fields have these values.
    [[nodiscard]] static constexpr Rng from_fields(std::uint64_t state, std::uint64_t increment) {
        Rng rng;
        rng.state_ = state;
        rng.increment_ = increment;
        return rng;
    }

    friend constexpr bool operator==(const Rng&, const Rng&) = default;
    friend std::optional<std::int64_t> draws_between(const Rng& from, const Rng& to);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp("state", state_), cereal::make_nvp("increment", increment_));
    }

    /// An even increment could leave `below` rejecting one value for ever.
    void validate() const;

private:
    static constexpr std::uint64_t multiplier = 6364136223846793005U;
    static constexpr std::int64_t draw_values = std::int64_t{1} << 32U;

    [[noreturn]] static void fail_on_bound(std::int64_t bound);

    constexpr std::uint32_t advance() {
        const std::uint64_t old = state_;
        state_ = old * multiplier + increment_;
        const auto mixed = static_cast<std::uint32_t>(((old >> 18U) ^ old) >> 27U);
        return std::rotr(mixed, static_cast<int>(old >> 59U));
    }

    static constexpr std::uint32_t logged(std::uint32_t value, std::int64_t bound, Caller caller) {
        if (!std::is_constant_evaluated() && detail::DrawLog::is_on) [[unlikely]]
            detail::DrawLog::add(caller, bound, value);
        return value;
    }

    std::uint64_t state_ = 0;
    std::uint64_t increment_;
};

/// How many calls of `next` take `from` to `to`: negative if `to` is behind, and empty if their streams differ.
[[nodiscard]] std::optional<std::int64_t> draws_between(const Rng& from, const Rng& to);

}  // namespace instep
