#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>
#include <string>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/rng.hpp>

#include "support/catch.hpp"

using namespace instep;

TEST_CASE("the generator gives PCG32's published demonstration") {
    Rng rng{42, 54};
    CHECK(rng == Rng::from_fields(0x185706b82c2e03f8, 109));
    for (const std::uint32_t word : {0xa15c02b7U, 0x7b47f409U, 0xba1d3330U, 0x83d2f293U, 0xbfa4784bU, 0xcbed606eU}) {
        CHECK(rng.next() == word);
    }

    std::string coins;
    for (int toss = 0; toss < 65; ++toss) coins += rng.below(2) == 1 ? 'H' : 'T';
    CHECK(coins == "HHTTTHTHHHTHTTTHHHHHTTTHHHTHTHTHTTHTTTHHHHHHTTTTHHTTTTTHTTTTTTTHT");

    std::string dice;
    for (int roll = 0; roll < 33; ++roll) dice += std::to_string(rng.between(1, 6));
    CHECK(dice == "341122324324335231315141564662633");

    std::array<int, 52> deck{};
    rng.shuffle(deck);
    CHECK(rng.next() == 0x74ab93adU);
    CHECK(rng.next() == 0x1c1da000U);
}

TEST_CASE("a range that does not divide 2^32 is still even") {
    // A plain remainder would land in the first third half of the time.
    constexpr std::uint32_t third = 1U << 30U;
    Rng rng{1};
    int in_first_third = 0;
    for (int draw = 0; draw < 30'000; ++draw) in_first_third += int{rng.below(3 * third) < third};
    CHECK(in_first_third == Approx(10'000).margin(400));
}

TEST_CASE("ranges include both ends, in either order and at any width") {
    Rng rng{1};
    CHECK(rng.between(5, 5) == 5);
    std::set<int> seen;
    for (int draw = 0; draw < 200; ++draw) seen.insert(rng.between(2, -2));
    CHECK(seen == std::set{-2, -1, 0, 1, 2});

    Rng twin = rng;
    using Limits = std::numeric_limits<std::int32_t>;
    const std::int64_t anywhere = rng.between(Limits::min(), Limits::max());
    CHECK(anywhere - Limits::min() == twin.next());
}

TEST_CASE("a random point takes x from the first draw and y from the second") {
    Rng rng{1};
    Rng twin{1};
    const Vec2 point = rng.between(Vec2{}, Vec2{100_fx, 50_fx});
    CHECK(point.x == twin.between(0_fx, 100_fx));
    CHECK(point.y == twin.between(0_fx, 50_fx));
}

TEST_CASE("chances and directions are fair") {
    Rng rng{1};
    int quarters = 0;
    int thirds = 0;
    int never = 0;
    Vec2 walk;
    for (int draw = 0; draw < 12'000; ++draw) {
        quarters += int{rng.chance(0.25_fx)};
        thirds += int{rng.chance(1, 3)};
        never += int{rng.chance(0_fx) || !rng.chance(1_fx)};
        walk += rng.direction();
    }
    CHECK(quarters == Approx(3000).margin(200));
    CHECK(thirds == Approx(4000).margin(200));
    CHECK(never == 0);
    CHECK(length(walk) < 350_fx);
    CHECK(length(rng.direction()).to_double() == Approx(1).margin(0.0001));
}

TEST_CASE("a shuffle gives every order equally often") {
    Rng rng{1};
    std::map<std::string, int> counts;
    for (int trial = 0; trial < 24'000; ++trial) {
        std::string letters = "abcd";
        rng.shuffle(letters);
        ++counts[letters];
    }
    CHECK(counts.size() == 24);
    for (const auto& order : counts) CHECK(order.second == Approx(1000).margin(130));

    const Rng before = rng;
    rng.shuffle(std::string{});
    CHECK(rng == before);
}

TEST_CASE("all 64 bits of a seed count, and streams and splits differ") {
    Rng parent{1};
    std::set<std::uint64_t> firsts;
    for (Rng rng : {Rng{1}, Rng{0x1'0000'0001}, Rng{1, 1}, Rng{1, 2}, parent.split(), parent.split()}) {
        firsts.insert(rng.next64());
    }
    CHECK(firsts.size() == 6);
}

TEST_CASE("the number of draws between two generators can be recovered") {
    const Rng start{9, 3};
    Rng later = start;
    CHECK(draws_between(start, later) == 0);
    for (int draw = 0; draw < 12'345; ++draw) later.next();
    CHECK(draws_between(start, later) == 12'345);
    CHECK(draws_between(later, start) == -12'345);
    CHECK_FALSE(draws_between(start, Rng{9, 4}));
}

TEST_CASE("a generator that could stall does not load") {
    CHECK(decode<Rng>(encode(Rng{7})) == Rng{7});
    CHECK_THROWS_AS(decode<Rng>(encode(Rng::from_fields(0, 0))), DecodeError);
}

TEST_CASE("drawing from nothing is an error") {
    Rng rng;
    const std::vector<int> none;
    CHECK_THROWS_WITH(rng.below(none.size()), mentions("below 0"));
    CHECK_THROWS_WITH(rng.below(none.size() - 1), mentions("below -1"));
    CHECK_THROWS_WITH(rng.chance(1, 0), mentions("below 0"));
}
