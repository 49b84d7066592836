#include <instep/sim/easing.hpp>

#include <instep/sim/trig.hpp>

#include "integer_root.hpp"

namespace instep {
namespace {

/// A number with `detail::fine_bits` fraction bits.
using Fine = std::int64_t;
constexpr Fine one = detail::fine_one;

constexpr Fine times(Fine a, Fine b) {
    return (a * b) >> detail::fine_bits;
}

template <int exponent>
Fine power(Fine t) {
    Fine product = t;
    for (int factors = 1; factors < exponent; ++factors) product = times(product, t);
    return product;
}

Fine sin_of_turns(Fine turns) {
    return detail::fine_sin(static_cast<detail::Phase>(turns * 4));
}

Fine sine(Fine t) {
    return one - sin_of_turns((one - t) / 4);
}

/// 2^(10t - 10): a shift for the whole part of the exponent, and Taylor's series of e^x for the rest.
Fine expo(Fine t) {
    constexpr Fine ln_2 = 744261118;
    constexpr int terms = 9;
    const Fine exponent = 10 * t;
    const Fine x = times(exponent % one, ln_2);
    Fine sum = one;
    for (int n = terms; n > 0; --n) sum = one + times(sum, x) / n;
    return sum >> (10 - exponent / one);
}

Fine circ(Fine t) {
    return one - detail::nearest_root(one * one - t * t);
}

template <std::int64_t overshoot_in_ten_millionths>
Fine back(Fine t) {
    constexpr Fine overshoot = one * overshoot_in_ten_millionths / 10'000'000;
    return times(power<2>(t), times(overshoot + one, t) - overshoot);
}

/// A wave under the expo curve, with a crest at t = 1.
template <std::int64_t period_in_hundredths>
Fine elastic(Fine t) {
    return times(expo(t), sin_of_turns(one / 4 + (t - one) * 100 / period_in_hundredths));
}

/// Read backwards from t = 1, a ball falls and bounces three times. Time is in elevenths, in which the fall takes 4.
Fine bounce(Fine t) {
    struct Arc {
        Fine end;
        Fine vertex;
        Fine height;
    };
    constexpr std::array arcs{Arc{4 * one, 0, one}, Arc{8 * one, 6 * one, one / 4}, Arc{10 * one, 9 * one, one / 16},
                              Arc{11 * one, 21 * one / 2, one / 64}};
    const Fine time = 11 * (one - t);
    const Arc& arc = *std::ranges::find_if(arcs, [&](const Arc& candidate) { return time <= candidate.end; });
    return arc.height - power<2>((time - arc.vertex) / 4);
}

/// Out is `in` turned by half a turn about its centre. In-out joins `half` to its own turned copy.
struct Family {
    std::string_view name;
    Fine (*in)(Fine);
    Fine (*half)(Fine) = in;
};

constexpr std::array families{
    Family{"Sine", sine},
    Family{"Quad", power<2>},
    Family{"Cubic", power<3>},
    Family{"Quart", power<4>},
    Family{"Quint", power<5>},
    Family{"Expo", expo},
    Family{"Circ", circ},
    Family{"Back", back<17'015'800>, back<25'949'095>},
    Family{"Elastic", elastic<30>, elastic<45>},
    Family{"Bounce", bounce},
};

enum Mode : std::uint8_t { in, out, in_out };
constexpr std::array<std::string_view, 3> mode_names{"In", "Out", "InOut"};
static_assert(families.size() * mode_names.size() == easing_count);

const Family& family_of(Easing easing) {
    return families.at(static_cast<std::size_t>(easing) / mode_names.size());
}

Mode mode_of(Easing easing) {
    return static_cast<Mode>(static_cast<std::size_t>(easing) % mode_names.size());
}

Fine curve(const Family& family, Mode mode, Fine t) {
    if (mode == in) return family.in(t);
    if (mode == out) return one - family.in(one - t);
    return t < one / 2 ? family.half(2 * t) / 2 : one - family.half(2 * (one - t)) / 2;
}

}  // namespace

Fixed ease(Easing easing, Fixed t) {
    if (t <= 0_fx) return 0_fx;
    if (t >= 1_fx) return 1_fx;
    return detail::to_fixed(curve(family_of(easing), mode_of(easing), t.raw() * (one / Fixed::raw_one)));
}

std::string easing_name(Easing easing) {
    return std::string{"ease"}.append(mode_names[mode_of(easing)]).append(family_of(easing).name);
}

}  // namespace instep
