#include <libfixmath/fix16.h>

#include <cmath>
#include <vector>

#include <instep/sim/rng.hpp>
#include <instep/sim/sqrt.hpp>
#include <instep/sim/trig.hpp>

#include "bench.hpp"

namespace instep {
namespace {

constexpr std::size_t count = 1 << 16;

/// `out[i] = f(a[i], b[i])` over random inputs.
template <class In, class Function>
auto mapping(const std::vector<In>& a, const std::vector<In>& b, Function function) {
    return [&a, &b, function, out = std::vector<decltype(function(In{}, In{}))>(count)]() mutable {
        std::transform(a.begin(), a.end(), b.begin(), out.begin(), function);
        bench::keep(out.data());
    };
}

void compare(const std::string& name, Fixed low, Fixed high, bench::Target target, auto ours, auto libfixmath,
             auto floats) {
    Rng rng{1};
    std::array<std::vector<Fixed>, 2> inputs;
    std::array<std::vector<float>, 2> float_inputs;
    for (std::size_t index = 0; index < 2 * count; ++index) {
        const Fixed value = rng.between(low, high);
        inputs[index % 2].push_back(value);
        float_inputs[index % 2].push_back(value.to_float());
    }
    const auto on_raw = [=](Fixed a, Fixed b) { return libfixmath(a.raw(), b.raw()); };
    const auto [our_time, their_time, float_time] =
        bench::time_each(count, mapping(inputs[0], inputs[1], ours), mapping(inputs[0], inputs[1], on_raw),
                         mapping(float_inputs[0], float_inputs[1], floats));
    bench::report({name, our_time, "libfixmath", their_time, target});
    bench::report({name, our_time, "`float`", float_time});
}

// clang-format off
void run() {
    using bench::times_faster;
    compare("Multiply", -128_fx, 128_fx, bench::within(1.1),
            [](Fixed a, Fixed b) { return a * b; },
            [](fix16_t a, fix16_t b) { return fix16_mul(a, b); },
            [](float a, float b) { return a * b; });
    compare("Divide", -128_fx, 128_fx, bench::within(1.1),
            [](Fixed a, Fixed b) { return a / b; },
            [](fix16_t a, fix16_t b) { return fix16_div(a, b); },
            [](float a, float b) { return a / b; });
    compare("sqrt", 0_fx, Fixed::highest(), times_faster(20),
            [](Fixed a, Fixed) { return sqrt(a); },
            [](fix16_t a, fix16_t) { return fix16_sqrt(a); },
            [](float a, float) { return std::sqrt(a); });
    compare("sin", -pi, pi, times_faster(6),
            [](Fixed a, Fixed) { return sin(a); },
            [](fix16_t a, fix16_t) { return fix16_sin(a); },
            [](float a, float) { return std::sin(a); });
    compare("cos", -pi, pi, times_faster(6),
            [](Fixed a, Fixed) { return cos(a); },
            [](fix16_t a, fix16_t) { return fix16_cos(a); },
            [](float a, float) { return std::cos(a); });
    compare("atan2", -100_fx, 100_fx, times_faster(3),
            [](Fixed y, Fixed x) { return atan2(y, x); },
            [](fix16_t y, fix16_t x) { return fix16_atan2(y, x); },
            [](float y, float x) { return std::atan2(y, x); });
    compare("normalize", -100_fx, 100_fx, times_faster(10),
            [](Fixed x, Fixed y) { return normalize({x, y}); },
            [](fix16_t x, fix16_t y) {
                const fix16_t length = fix16_sqrt(fix16_mul(x, x) + fix16_mul(y, y));
                return std::array{fix16_div(x, length), fix16_div(y, length)};
            },
            [](float x, float y) {
                const float length = std::sqrt(x * x + y * y);
                return std::array{x / length, y / length};
            });
}
// clang-format on

const bench::Suite suite{"maths", run};

}  // namespace
}  // namespace instep
