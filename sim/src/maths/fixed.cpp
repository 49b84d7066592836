#include <instep/sim/fixed.hpp>

#include <array>
#include <cstdlib>
#include <locale>
#include <ostream>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::array<std::int64_t, max_fixed_decimals + 1> powers_of_ten{1, 10, 100, 1000, 10'000, 100'000};

std::int64_t fraction_of(Fixed64 value) {
    return static_cast<std::int64_t>(detail::unsigned_abs(value.raw()) % Fixed::raw_one);
}

/// The fraction of the magnitude, rounded to units of the last decimal.
std::int64_t in_decimal_units(Fixed64 value, int decimals) {
    return Fixed::round_shift(fraction_of(value) * powers_of_ten[decimals], Fixed::fraction_bits);
}

/// Whether the nearest Fixed to that is `value`: whether it is less than half a step away.
bool is_enough(Fixed64 value, int decimals) {
    const std::int64_t scale = powers_of_ten[decimals];
    return 2 * std::abs(in_decimal_units(value, decimals) * Fixed::raw_one - fraction_of(value) * scale) < scale;
}

}  // namespace

void detail::whole_number_does_not_fit_fixed(std::int64_t whole) {
    throw Error{std::to_string(whole) + " does not fit a Fixed, which holds -32768 to 32767; " +
                "Fixed::ratio(a, b) takes larger numbers"};
}

std::string to_string(detail::FixedPoint auto value, int decimals) {
    decimals = std::clamp(decimals, 0, max_fixed_decimals);
    std::array<char, sizeof "-140737488355328.00000"> text{};
    std::size_t first = text.size();
    auto units = detail::unsigned_abs(value.raw()) / Fixed::raw_one * powers_of_ten[decimals] +
                 in_decimal_units(value, decimals);
    for (int place = -decimals; place <= 0 || units > 0; ++place, units /= 10) {
        if (place == 0 && decimals > 0) text[--first] = '.';
        text[--first] = static_cast<char>('0' + units % 10);
    }
    if (value.raw() < 0) text[--first] = '-';
    return {text.data() + first, text.size() - first};
}

std::string to_string(detail::FixedPoint auto value) {
    int decimals = 0;
    while (!is_enough(value, decimals)) ++decimals;
    return to_string(value, decimals);
}

std::ostream& operator<<(std::ostream& out, detail::FixedPoint auto value) {
    constexpr std::streamsize usual_precision = 6;
    constexpr auto formats = std::ios::floatfield | std::ios::showpoint | std::ios::showpos | std::ios::internal;
    const auto& punctuation = std::use_facet<std::numpunct<char>>(out.getloc());
    const bool is_local = punctuation.decimal_point() != '.' || !punctuation.grouping().empty();
    const bool has_format = out.precision() != usual_precision || (out.flags() & formats) != 0 || is_local;
    return has_format ? out << value.to_double() : out << to_string(value);
}

template std::string to_string(Fixed);
template std::string to_string(Fixed64);
template std::string to_string(Fixed, int);
template std::string to_string(Fixed64, int);
template std::ostream& operator<<(std::ostream&, Fixed);
template std::ostream& operator<<(std::ostream&, Fixed64);

}  // namespace instep
