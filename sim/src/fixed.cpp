#include <instep/sim/fixed.hpp>

#include <cstdlib>
#include <ostream>

namespace instep {

std::string to_string(Fixed value) {
    const std::int64_t magnitude = std::abs(std::int64_t{value.raw()});
    const std::int64_t fraction = magnitude % Fixed::raw_one;
    const std::string whole = (value.raw() < 0 ? "-" : "") + std::to_string(magnitude / Fixed::raw_one);

    // Five decimals are finer than 1/65536, so the search ends there at the latest.
    std::string text = whole;
    for (std::int64_t scale = 10; parse_fixed(text) != value; scale *= 10) {
        const std::int64_t decimals = Fixed::round_shift(fraction * scale, Fixed::fraction_bits);
        text = whole + '.' + std::to_string(scale + decimals).substr(1);  // The leading 1 keeps the zeros after it.
    }
    return text;
}

std::ostream& operator<<(std::ostream& out, Fixed value) {
    return out << to_string(value);
}

}  // namespace instep
