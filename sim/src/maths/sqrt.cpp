#include <instep/sim/sqrt.hpp>

#include "integer_root.hpp"

namespace instep {

Fixed sqrt(Fixed x) {
    const std::int64_t root = detail::nearest_root(Wide{std::max(x, 0_fx)}.raw());
    return Fixed::from_raw(static_cast<std::int32_t>(root));
}

Fixed sqrt(Wide x) {
    const Wide bounded = std::clamp(x, Wide{}, square(Fixed::highest()));
    return Fixed::from_raw(static_cast<std::int32_t>(detail::nearest_root(bounded.raw())));
}

}  // namespace instep
