#include <instep/common/detail/time.hpp>

#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

TEST_CASE("a tick falls due at one exact nanosecond, even after a year") {
    const int rate = GENERATE(1, 60, 144, 240);
    const Tick tick = GENERATE(Tick{1}, Tick{7}, Tick{240} * 86'400 * 365 + 1);
    CHECK(due_tick(due_time(tick, rate), rate) == tick);
    CHECK(due_tick(due_time(tick, rate) - 1ns, rate) == tick - 1);
}
