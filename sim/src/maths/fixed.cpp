#include <instep/sim/fixed.hpp>
#include <istream>

#include <array>
#include <cstdlib>
#include <ostream>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::array<std::int64_t, max_fixed_decimals + 1> powers_of_ten{1, 10, 100, 1000, 10'000, 100'000};

/// The magnitude, rounded to units of the last decimal.
std::int64_t in_decimal_units(Fixed value, int decimals) {
    return Fixed::round_shift(std::abs(std::int64_t{value.raw()}) * powers_of_ten[decimals], Fixed::fraction_bits);
}

/// Whether the nearest Fixed to that is `value`: whether it is less than half a step away.
bool is_enough(Fixed value, int decimals) {
    const std::int64_t scale = powers_of_ten[decimals];
    const std::int64_t exact = std::abs(std::int64_t{value.raw()}) * scale;
    return 2 * std::abs(in_decimal_units(value, decimals) * Fixed::raw_one - exact) < scale;
}

}  // namespace

void detail::whole_number_does_not_fit_fixed(std::int64_t whole) {
    throw Error{std::to_string(whole) + " does not fit a Fixed, which holds -32768 to 32767; " +
                "Fixed::ratio(a, b) takes larger numbers"};
}

std::string to_string(Fixed value, int decimals) {
    decimals = std::clamp(decimals, 0, max_fixed_decimals);
    std::array<char, sizeof "-32768.00000"> text{};
    std::size_t first = text.size();
    auto units = static_cast<std::uint64_t>(in_decimal_units(value, decimals));
    for (int place = -decimals; place <= 0 || units > 0; ++place, units /= 10) {
        if (place == 0 && decimals > 0) text[--first] = '.';
        text[--first] = static_cast<char>('0' + units % 10);
    }
    if (value.raw() < 0) text[--first] = '-';
    return {text.data() + first, text.size() - first};
}

std::string to_string(Fixed value) {
    int decimals = 0;
    while (!is_enough(value, decimals)) ++decimals;
    return to_string(value, decimals);
}

std::ostream& operator<<(std::ostream& out, Fixed value) {
    constexpr std::streamsize usual_precision = 6;
    constexpr auto formats = std::ios::floatfield | std::ios::showpoint | std::ios::showpos | std::ios::internal;
    const bool has_format = out.precision() != usual_precision || (out.flags() & formats) != 0;
    return has_format ? out << value.to_double() : out << to_string(value);
}

std::istream& operator>>(std::istream& in, Fixed& value) {
    double number = 0;
    in >> number;
    const double half_units = std::clamp(number, -1e6, 1e6) * 2 * Fixed::raw_one;
    const std::int64_t raw = Fixed::round_shift(static_cast<std::int64_t>(half_units), 1);
    value = Fixed::saturate(raw);
    if (value.raw() != raw) in.setstate(std::ios::failbit);
    return in;
}

}  // namespace instep
