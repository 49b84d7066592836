#include <cstdlib>
#include <new>

#include "support/catch.hpp"
#include "support/session_tape.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

std::size_t allocations = 0;

}  // namespace

// This is a program of its own because it replaces these for the whole of it.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size + 1);
}

void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc{};
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

TEST_CASE("a client's steady tick allocates nothing, rollbacks included") {
    const test::SessionTape tape{8, 60s};
    const std::size_t at_start = allocations;
    test::SessionTape::Player player{tape};
    player.play_until(LocalTime{30s});
    const std::size_t when_warm = allocations;
    player.play_until(LocalTime{60s});
    const std::size_t at_end = allocations;

    CHECK(when_warm > at_start);
    CHECK(at_end == when_warm);
    CHECK(player.shown() > 3500);
    CHECK(player.session().stats().rollbacks > 1000);
}
