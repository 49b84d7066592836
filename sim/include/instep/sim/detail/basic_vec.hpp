#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iosfwd>
#include <type_traits>

#include <cereal/cereal.hpp>

#include <instep/sim/fixed.hpp>
#include <instep/sim/sqrt.hpp>

/// What vectors of two or three `Fixed` or `Fixed64` have in common. The templates default to `Vec2`, so that they take
/// arguments in braces.
namespace instep {

/// A point or a displacement. The operators work on each component, by the rules of its number.
template <class Number, std::size_t Size>
struct BasicVec;

template <class Number>
struct BasicVec<Number, 2> {
    Number x;
    Number y;

    friend constexpr bool operator==(BasicVec, BasicVec) = default;

    /// Calls `function` with the same component of each vector, and gives a vector of the results.
    [[nodiscard]] static constexpr BasicVec each(const auto& function, const auto&... vectors) {
        return {function(vectors.x...), function(vectors.y...)};
    }
    [[nodiscard]] static constexpr auto sum(const auto& function, const auto&... vectors) {
        return function(vectors.x...) + function(vectors.y...);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(x), CEREAL_NVP(y));
    }
};

template <class Number>
struct BasicVec<Number, 3> {
    Number x;
    Number y;
    Number z;

    friend constexpr bool operator==(BasicVec, BasicVec) = default;

    [[nodiscard]] static constexpr BasicVec each(const auto& function, const auto&... vectors) {
        return {function(vectors.x...), function(vectors.y...), function(vectors.z...)};
    }
    [[nodiscard]] static constexpr auto sum(const auto& function, const auto&... vectors) {
        return function(vectors.x...) + function(vectors.y...) + function(vectors.z...);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(x), CEREAL_NVP(y), CEREAL_NVP(z));
    }
};

namespace detail {

template <class T>
using Same = std::type_identity_t<T>;

/// Sums of these are exact, and `from_products` gives them back as a number.
[[nodiscard]] constexpr Wide exact_product(Fixed a, Fixed b) {
    return Wide::product(a, b);
}
[[nodiscard]] constexpr Int128 exact_product(Fixed64 a, Fixed64 b) {
    return Int128::product(a.raw(), b.raw());
}
[[nodiscard]] constexpr Wide from_products(Wide sum) {
    return sum;
}
[[nodiscard]] constexpr Fixed64 from_products(Int128 sum) {
    return Fixed64::fit(sum.round_shift(Fixed::fraction_bits));
}

/// The value nearest to `value`, with no report of an overflow.
template <class Number>
[[nodiscard]] constexpr Number saturate(Fixed64 value) {
    if constexpr (std::same_as<Number, Fixed>)
        return Fixed::saturate(value.raw());
    else
        return value;
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTEP_FOR_VECTORS template <class N = Fixed, std::size_t Size = 2, class V = BasicVec<N, Size>>
// NOLINTEND(bugprone-macro-parentheses)

INSTEP_FOR_VECTORS constexpr V operator-(BasicVec<N, Size> a) {
    return V::each([](N part) { return -part; }, a);
}
INSTEP_FOR_VECTORS constexpr V operator+(BasicVec<N, Size> a, detail::Same<V> b) {
    return V::each([](N left, N right) { return left + right; }, a, b);
}
INSTEP_FOR_VECTORS constexpr V operator-(BasicVec<N, Size> a, detail::Same<V> b) {
    return V::each([](N left, N right) { return left - right; }, a, b);
}

/// A factor or divisor is a `Fixed`, the vector's own number or an integer.
INSTEP_FOR_VECTORS constexpr V operator*(BasicVec<N, Size> a, detail::Same<N> factor) {
    return V::each([=](N part) { return part * factor; }, a);
}
INSTEP_FOR_VECTORS constexpr V operator*(BasicVec<N, Size> a, detail::WholeNumber auto factor) {
    return V::each([=](N part) { return part * +factor; }, a);
}
INSTEP_FOR_VECTORS constexpr V operator*(detail::Same<N> factor, BasicVec<N, Size> a) {
    return a * factor;
}
INSTEP_FOR_VECTORS constexpr V operator*(detail::WholeNumber auto factor, BasicVec<N, Size> a) {
    return a * factor;
}
INSTEP_FOR_VECTORS constexpr V operator/(BasicVec<N, Size> a, detail::Same<N> divisor) {
    return V::each([=](N part) { return part / divisor; }, a);
}
INSTEP_FOR_VECTORS constexpr V operator/(BasicVec<N, Size> a, detail::WholeNumber auto divisor) {
    return V::each([=](N part) { return part / +divisor; }, a);
}

INSTEP_FOR_VECTORS constexpr V& operator+=(BasicVec<N, Size>& a, detail::Same<V> b) {
    return a = a + b;
}
INSTEP_FOR_VECTORS constexpr V& operator-=(BasicVec<N, Size>& a, detail::Same<V> b) {
    return a = a - b;
}
INSTEP_FOR_VECTORS constexpr V& operator*=(BasicVec<N, Size>& a, auto factor) {
    return a = a * factor;
}
INSTEP_FOR_VECTORS constexpr V& operator/=(BasicVec<N, Size>& a, auto divisor) {
    return a = a / divisor;
}

/// A `Wide` for vectors of `Fixed`, and otherwise a `Fixed64`.
INSTEP_FOR_VECTORS [[nodiscard]] constexpr auto dot(BasicVec<N, Size> a, detail::Same<V> b) {
    return detail::from_products(V::sum([](N left, N right) { return detail::exact_product(left, right); }, a, b));
}

INSTEP_FOR_VECTORS [[nodiscard]] constexpr auto length_squared(BasicVec<N, Size> v) {
    return dot(v, v);
}

INSTEP_FOR_VECTORS [[nodiscard]] constexpr V lerp(BasicVec<N, Size> from, detail::Same<V> to, Fixed t) {
    return V::each([=](N first, N last) { return lerp(first, last, t); }, from, to);
}

/// The nearest point of the box with corners `low` and `high`.
INSTEP_FOR_VECTORS [[nodiscard]] constexpr V clamp(BasicVec<N, Size> v, detail::Same<V> low, detail::Same<V> high) {
    return V::each([](N part, N least, N most) { return (std::min)((std::max)(part, least), most); }, v, low, high);
}

/// The same vector in `Fixed64`, and back again. `check` reports a component that does not fit.
template <std::size_t Size>
[[nodiscard]] constexpr BasicVec<Fixed64, Size> widen(BasicVec<Fixed, Size> v) {
    return BasicVec<Fixed64, Size>::each([](Fixed64 part) { return part; }, v);
}
template <std::size_t Size>
[[nodiscard]] constexpr BasicVec<Fixed, Size> narrow(BasicVec<Fixed64, Size> v) {
    return BasicVec<Fixed, Size>::each([](Fixed64 part) { return part.narrow(); }, v);
}

#undef INSTEP_FOR_VECTORS

/// Correctly rounded, however long `v` is; saturates.
template <class N = Fixed, std::size_t Size = 2>
[[nodiscard]] N length(BasicVec<N, Size> v);

/// Correctly rounded, also where `b - a` would wrap; saturates.
template <class N = Fixed, std::size_t Size = 2>
[[nodiscard]] N distance(BasicVec<N, Size> a, detail::Same<BasicVec<N, Size>> b);

/// The unit vector along `v`, each component within 1/65536, however short or long `v` is. Zero stays zero.
template <class N = Fixed, std::size_t Size = 2>
[[nodiscard]] BasicVec<N, Size> normalize(BasicVec<N, Size> v);

/// `v`, shortened to `limit` if it is longer.
template <class N = Fixed, std::size_t Size = 2>
[[nodiscard]] BasicVec<N, Size> with_length_at_most(BasicVec<N, Size> v, detail::Same<N> limit);

/// As "(1.5, -2)".
template <class N, std::size_t Size>
std::ostream& operator<<(std::ostream& out, BasicVec<N, Size> v);

}  // namespace instep
