#include "host/load_plan.hpp"

#include "support/catch.hpp"

using namespace instep;
using namespace std::chrono_literals;

TEST_CASE("a burst of new matches is expected to cost what an older one does") {
    std::vector<MatchLoad> matches{{20s, 0.07}};
    matches.resize(26, {1s, 0.001});
    CHECK(expected_load(matches, 2) == Approx(26 * 0.07));
    for (MatchLoad& match : matches) match.age += 10s;
    CHECK(expected_load(matches, 2) == Approx(0.07 + 25 * 0.001));
}

TEST_CASE("one costly match does not keep a dozen cheap ones out") {
    std::vector<MatchLoad> matches{{20s, 0.72}};
    matches.resize(13, {1s, 0.001});
    CHECK(expected_load(matches, 2) < 0.9 * 2);
}

TEST_CASE("no match is slowed while all of them fit") {
    CHECK(plan_shares(std::vector<MatchLoad>(125, {1min, 0.0079}), 1) == std::vector<double>(125, 1));
    CHECK(plan_shares(std::vector<MatchLoad>{{1min, 1}}, 1) == std::vector<double>{1});
}

TEST_CASE("when they do not, the oldest keep their rate and the rest share what is left") {
    const std::vector<double> shares = plan_shares(std::vector<MatchLoad>(255, {1min, 0.1}), 2);
    CHECK(shares.front() == 1);
    CHECK(shares.back() > 0);
    double used = 0;
    for (const double share : shares) used += std::min(share, 0.1);
    CHECK(used == Approx(1.8));
}

TEST_CASE("an old match that fills a thread gives way to cheap new ones") {
    const std::vector<double> shares = plan_shares(std::vector<MatchLoad>{{1h, 1}, {1s, 0.05}}, 1);
    CHECK(shares == std::vector{0.9 - 0.05, 1.0});
}
