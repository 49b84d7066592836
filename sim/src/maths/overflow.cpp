#include <instep/sim/detail/overflow.hpp>

#include <utility>

#include <instep/sim/fixed.hpp>

namespace instep::detail {
namespace {

/// In raw values.
struct Overflow {
    FixedOperation operation;
    std::int64_t left;
    std::int32_t right;
    std::int64_t exact;

    [[nodiscard]] Fixed result() const {
        return operation >= FixedOperation::divide ? Fixed::saturate(exact)
                                                   : Fixed::from_raw(static_cast<std::int32_t>(exact));
    }

    [[nodiscard]] std::string expression() const {
        const std::string first = to_string(Fixed::saturate(left));
        const std::string second = to_string(Fixed::from_raw(right));
        switch (operation) {
            case FixedOperation::add: return first + " + " + second;
            case FixedOperation::subtract: return first + " - " + second;
            case FixedOperation::negate: return "-(" + first + ')';
            case FixedOperation::multiply: return first + " * " + second;
            case FixedOperation::plus_whole: return first + " + " + std::to_string(right);
            case FixedOperation::minus_whole: return first + " - " + std::to_string(right);
            case FixedOperation::whole_minus: return std::to_string(left) + " - " + second;
            case FixedOperation::whole_by: return std::to_string(left) + " / " + second;
            case FixedOperation::times_whole: return first + " * " + std::to_string(right);
            case FixedOperation::divide: return first + " / " + second;
            case FixedOperation::by_whole: return first + " / " + std::to_string(right);
            case FixedOperation::ratio: return "ratio(" + std::to_string(left) + ", " + std::to_string(right) + ')';
            default: return "narrow()";
        }
    }
};

std::int64_t nearest_quotient(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor + dividend % divisor * 2 / divisor;
}

Overflow reconstruct(FixedOperation operation, std::int64_t known, std::int32_t right) {
    constexpr std::int64_t one = Fixed::raw_one;
    const auto with = [&](std::int64_t left, std::int64_t exact) { return Overflow{operation, left, right, exact}; };
    const auto wrapped = [](std::int64_t raw) -> std::int64_t { return static_cast<std::int32_t>(raw); };
    switch (operation) {
        case FixedOperation::add: return with(wrapped(known - right), wrapped(known - right) + right);
        case FixedOperation::subtract: return with(wrapped(known + right), wrapped(known + right) - right);
        case FixedOperation::negate: return with(-known, known);
        // Each factor of a product that overflows is at least 1, so its rounding has lost nothing of the other.
        case FixedOperation::multiply: return with(nearest_quotient(known * Fixed::raw_one, right), known);
        case FixedOperation::plus_whole: return with(known - right * one, known);
        case FixedOperation::minus_whole: return with(known + right * one, known);
        case FixedOperation::whole_minus: return with((known + right) / one, known);
        case FixedOperation::whole_by: return with(known, nearest_quotient(known * one * one, right));
        case FixedOperation::times_whole: return with(known / right, known);
        case FixedOperation::by_whole: return with(known, known / right);
        case FixedOperation::narrow:
        case FixedOperation::power: return with(0, known);
        default: return with(known, nearest_quotient(known * Fixed::raw_one, right));
    }
}

thread_local std::optional<Overflow> first_overflow;
thread_local bool saturates = false;

}  // namespace

std::int32_t fixed_overflows(FixedOperation operation, std::int64_t known, std::int32_t right) noexcept {
    const Overflow overflow = reconstruct(operation, known, right);
    if (!first_overflow) first_overflow = overflow;
    return (saturates ? Fixed::saturate(overflow.exact) : overflow.result()).raw();
}

std::optional<std::string> take_overflow() {
    const std::optional<Overflow> overflow = std::exchange(first_overflow, std::nullopt);
    if (!overflow) return std::nullopt;
    if (overflow->operation == FixedOperation::long_result) return "a Fixed64 is beyond 1.4e14, and saturated";
    if (overflow->operation == FixedOperation::power)
        return "exp or pow is 32768 or more, which became " + to_string(overflow->result());
    return overflow->expression() + (overflow->exact % Fixed::raw_one == 0 ? " is " : " is about ") +
           std::to_string(Fixed::round_shift(overflow->exact, Fixed::fraction_bits)) + ", which became " +
           to_string(overflow->result());
}

void saturate_overflows(bool is_on) {
    saturates = is_on;
}

}  // namespace instep::detail

instep::Fixed64 instep::Fixed64::overflow(bool is_negative) {
    if (!detail::first_overflow) detail::first_overflow = {detail::FixedOperation::long_result};
    return is_negative ? lowest() : highest();
}
