#pragma once

#include <cstdint>
#include <optional>
#include <string>

// `const` tells the optimiser that the call changes no memory of the caller's, which keeps the path without overflow
// fast.
#ifdef __GNUC__
#define INSTEP_OVERFLOW_HANDLER [[gnu::cold, gnu::const]]
#else
#define INSTEP_OVERFLOW_HANDLER
#endif

/// Each thread remembers its first `Fixed` operation whose result did not fit. Only the desync tool asks for it.
namespace instep::detail {

/// Those from `divide` on saturate, and the others wrap.
enum class FixedOperation : std::uint8_t {
    add,
    subtract,
    negate,
    multiply,
    plus_whole,
    minus_whole,
    whole_minus,
    times_whole,
    divide,
    by_whole,
    whole_by,
    ratio,
    narrow,
    power,
    long_result
};

/// Returns the operation's raw result. It is not `constexpr`, so an overflow in a constant is a compile error.
///
/// `known` is whatever the caller has in a register anyway: the wrapped sum or difference of two `Fixed`, the dividend
/// of a quotient, and otherwise the result before it wraps. The left operand is worked out from it.
INSTEP_OVERFLOW_HANDLER std::int32_t fixed_overflows(FixedOperation operation, std::int64_t known,
                                                     std::int32_t right) noexcept;

/// Each gives the wrapped result, and whether it wrapped. The built-in forms cost one jump on the processor's flag.
constexpr bool add_overflows(std::int32_t left, std::int32_t right, std::int32_t& sum) {
#ifdef __GNUC__
    return __builtin_add_overflow(left, right, &sum);
#else
    sum = static_cast<std::int32_t>(std::int64_t{left} + right);
    return sum != std::int64_t{left} + right;
#endif
}

constexpr bool subtract_overflows(std::int32_t left, std::int32_t right, std::int32_t& difference) {
#ifdef __GNUC__
    return __builtin_sub_overflow(left, right, &difference);
#else
    difference = static_cast<std::int32_t>(std::int64_t{left} - right);
    return difference != std::int64_t{left} - right;
#endif
}

/// The calling thread's first overflow since the last call, as in "400 * 100 is 40000, which became -25536".
[[nodiscard]] std::optional<std::string> take_overflow();

/// While it is set, what would wrap on this thread saturates. Comparing the two shows which fields an overflow reaches.
void saturate_overflows(bool is_on);

}  // namespace instep::detail

#undef INSTEP_OVERFLOW_HANDLER
