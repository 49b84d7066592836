#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include <instep/sim/collider.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/easing.hpp>
#include <instep/sim/rng.hpp>
#include <instep/sim/sqrt.hpp>
#include <instep/sim/trig.hpp>

namespace instep::test {

constexpr Fixed raw(std::int32_t units) {
    return Fixed::from_raw(units);
}

/// Of any magnitude, with the ends of the range, zero and one unit each about once in fifty.
inline Fixed any_fixed(Rng& rng) {
    constexpr std::array edges{Fixed::lowest(), Fixed::highest(), 0_fx, Fixed::from_raw(1), Fixed::from_raw(-1)};
    const std::uint32_t choice = rng.below(50);
    if (choice < edges.size()) return edges[choice];
    const auto bits = static_cast<std::int32_t>(rng.next());
    return Fixed::from_raw(bits >> rng.below(31));
}

inline Vec2 any_vec2(Rng& rng) {
    const Fixed x = any_fixed(rng);
    return {x, any_fixed(rng)};
}

/// What `maths_digest` is on every platform. If it changes, `simulation_revision` must rise.
inline constexpr std::uint64_t golden_maths_digest = 0x058967381c1c0cb3;

/// The hash of every maths function's results on fixed inputs, overflow included.
inline std::uint64_t maths_digest() {
    std::vector<std::int32_t> results;
    const auto note = [&](std::initializer_list<Fixed> values) {
        for (const Fixed value : values) results.push_back(value.raw());
    };

    for (const std::uint64_t seed : {std::uint64_t{0}, std::uint64_t{1}, ~std::uint64_t{0}}) {
        Rng rng{seed};
        for (int draw = 0; draw < 1000; ++draw) results.push_back(static_cast<std::int32_t>(rng.next()));
        for (int draw = 0; draw < 1000; ++draw) results.push_back(rng.between(1, 10));
        std::array<std::int32_t, 52> deck{};
        std::iota(deck.begin(), deck.end(), 0);
        rng.shuffle(deck);
        results.insert(results.end(), deck.begin(), deck.end());
    }

    for (std::int32_t raw = 0; raw <= Fixed::raw_one; raw += 16) {
        const Fixed t = Fixed::from_raw(raw);
        note({sin_turns(t), cos_turns(t)});
        for (int easing = 0; easing < easing_count; ++easing) note({ease(static_cast<Easing>(easing), t)});
    }

    Rng rng{2};
    for (int trial = 0; trial < 20'000; ++trial) {
        const Vec2 u = any_vec2(rng);
        const Vec2 v = any_vec2(rng);
        const auto [a, b] = u;
        note({a + b, a - b, -a, abs(a), a * b, a / b, lerp(a, b, v.x), sqrt(a), sin(a), cos(a), atan2(a, b)});
        note({length(u), distance(u, v), dot(u, v).narrow(), cross(u, v).narrow()});
        for (const Vec2 vector : {normalize(u), rotate(u, v.x), rng.direction()}) note({vector.x, vector.y});

        const Collider mover{u, any_vec2(rng), static_cast<Outline>(trial % 2)};
        const Collider obstacle{v, any_vec2(rng), static_cast<Outline>(trial / 2 % 2)};
        note({Fixed{overlap(mover, obstacle)}, first_overlap(mover, any_vec2(rng), obstacle, v).value_or(-1_fx)});
    }
    return hash_bytes(encode(results));
}

inline constexpr std::uint64_t golden_cmath_digest = 0x9df8c20cec463ccc;

/// The same, for the functions that take their names from <cmath>.
inline std::uint64_t cmath_digest() {
    std::vector<Fixed> results;
    Rng rng{3};
    for (int trial = 0; trial < 20'000; ++trial) {
        const auto [a, b] = any_vec2(rng);
        results.insert(results.end(), {tan(a), atan(a), asin(a), acos(a), exp(a), exp2(a), pow(a, b), cbrt(a), log(a),
                                       log2(a), log10(a), floor(a), ceil(a), trunc(a), round(a), rint(a), fmod(a, b),
                                       remainder(a, b), b.floor() / a});
    }
    return hash_bytes(encode(results));
}

}  // namespace instep::test
