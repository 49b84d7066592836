#include <cfenv>
#include <limits>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

#include <instep/sim/game_rules.hpp>

#include "support/catch.hpp"

namespace instep::test {
namespace {

std::string overflow_of(const auto& work) {
    static_cast<void>(detail::take_overflow());
    [[maybe_unused]] const volatile std::int32_t used = work().raw();
    static std::optional<std::string> (*const volatile take)() = detail::take_overflow;
    return take().value_or("none");
}

struct Drift {
    static constexpr std::string_view name = "drift";
    static constexpr int version = 1;
    static constexpr bool allow_floats = true;
    using Input = Keys<Key::space>;

    float sum = 0;
    float tiny = std::numeric_limits<float>::min();

    void step(Step<Input>& step) {
        sum += static_cast<float>(step.rng().between(1, 100)) / 7.0F;
        tiny *= 0.99F;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sum), CEREAL_NVP(tiny));
    }
};

std::uint64_t hash_of_drift() {
    const GameRules<Drift> rules;
    auto simulation = rules.simulate(1);
    while (simulation.tick() < 100) simulation.step({});
    return simulation.hash();
}

}  // namespace

TEST_CASE("each operation that overflows is remembered, with its operands") {
    const Fixed large = 30000_fx;
    CHECK(overflow_of([&] { return large + large; }) == "30000 + 30000 is 60000, which became -5536");
    CHECK(overflow_of([&] { return -large - large; }) == "-30000 - 30000 is -60000, which became 5536");
    CHECK(overflow_of([&] { return -Fixed::lowest(); }) == "-(-32768) is 32768, which became -32768");
    CHECK(overflow_of([&] { return large * 1.5_fx; }) == "30000 * 1.5 is 45000, which became -20536");
    CHECK(overflow_of([&] { return large / 0.5_fx; }) == "30000 / 0.5 is 60000, which became 32767.99998");
    CHECK_THAT(overflow_of([&] { return Fixed::lowest() / -1; }), mentions("-32768 / -1 is 32768"));
    CHECK_THAT(overflow_of([&] { return Fixed::ratio(1'000'000, 3); }), mentions("ratio(1000000, 3) is about 333333"));
    CHECK_THAT(overflow_of([&] { return length_squared({300_fx, 0_fx}).narrow(); }), mentions("narrow() is 90000"));
    CHECK_THAT(overflow_of([&] { return large * 2 * 9; }), mentions("30000 * 2 is"));
}

TEST_CASE("results that fit, division by zero and wrapping on purpose are no overflow") {
    const Fixed large = 30000_fx;
    CHECK(overflow_of([&] { return Fixed::highest() - large + large; }) == "none");
    CHECK(overflow_of([&] { return large / 0; }) == "none");
    CHECK(overflow_of([&] { return wrapping_add(large, wrapping_multiply(large, large)); }) == "none");
    CHECK(wrapping_subtract(-large, large) == -large - large);
}

TEST_CASE("a game with floats steps the same in any rounding mode, and leaves the mode as it was") {
    const std::uint64_t usual = hash_of_drift();
    REQUIRE(std::fesetround(FE_TOWARDZERO) == 0);
    const std::uint64_t rounded = hash_of_drift();
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    CHECK(rounded == usual);
    CHECK(mode == FE_TOWARDZERO);
}

#ifdef __SSE2__
TEST_CASE("a game with floats keeps its denormals on a thread that flushes them") {
    const std::uint64_t usual = hash_of_drift();
    const unsigned before = _mm_getcsr();
    const unsigned flushing = before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
    _mm_setcsr(flushing);
    const std::uint64_t flushed = hash_of_drift();
    const unsigned after = _mm_getcsr();
    _mm_setcsr(before);
    CHECK(flushed == usual);
    CHECK(after == flushing);
}
#endif

}  // namespace instep::test
