#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// Its turns take a third of `links::narrow` for each player.
struct Talkative {
    static constexpr std::string_view name = "talkative";
    static constexpr int version = 1;

    struct Input {
        std::array<std::uint64_t, 22> noise{};

        [[nodiscard]] Input guess() const { return *this; }
        bool merge(const Input& newer) {
            *this = newer;
            return true;
        }

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(noise));
        }
    };

    std::uint64_t sum = 0;

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) sum += player.input.noise[0];
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sum));
    }
};

double percent(std::uint64_t part, std::uint64_t whole) {
    return 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

SessionStats play(const LinkProfile& link, bool extra_lane, Duration length) {
    VirtualMatch<Tally> match{{.clients = 1, .link = link, .session = {.second_lane = extra_lane}}};
    match.run_for(length);
    check_in_sync(match, 0);
    return match.client(0).stats();
}

}  // namespace

TEST_CASE("a clean link uses one lane, a lossy one adds datagrams, and one that blocks them a second connection") {
    const auto lanes = [](const LinkProfile& link, bool extra_lane) {
        const SessionStats stats = play(link, extra_lane, 30s);
        return std::pair{stats.lanes, stats.datagrams};
    };
    using Lanes = std::pair<std::size_t, bool>;
    CHECK(lanes(links::lan, true) == Lanes{1, false});
    CHECK(lanes(links::broadband, true) == Lanes{1, false});
    CHECK(lanes(links::lossy, true) == Lanes{2, true});
    CHECK(lanes(links::firewalled, true) == Lanes{2, false});
    CHECK(lanes(links::lossy, false) == Lanes{1, false});
}

TEST_CASE("datagrams keep inputs and turns on time at up to 10% loss", "[long]") {
    const auto [link, most_late, most_slack] = GENERATE(table<LinkProfile, double, double>(
        {{links::lossy, 0.8, 1.1}, {links::poor, 2.5, 1.3}, {links::bursty, 2, 1.3}}));
    INFO(link.name);
    const SessionStats stats = play(link, true, 10min);
    CHECK(percent(stats.late_inputs, stats.inputs) <= most_late);
    CHECK(percent(stats.late_turns, stats.turns) <= most_late);
    CHECK(in_seconds(stats.mean_slack()) * 60 <= most_slack);

    const SessionStats alone = play(link, false, 1min);
    CHECK(percent(alone.late_inputs, alone.inputs) > most_late);
    CHECK(percent(alone.late_turns, alone.turns) > most_late);
}

TEST_CASE("on a link with room for the stream only once, no extra lane makes things much worse", "[long]") {
    LinkProfile link = links::narrow;
    link.blocks_datagrams = GENERATE(false, true);
    const auto late = [&](bool extra_lane) {
        VirtualMatch<Talkative> match{{.link = link, .bots = false, .session = {.second_lane = extra_lane}}};
        for (std::uint64_t frame = 1; match.now() < 5min; ++frame) {
            match.run_for(16ms);
            for (const std::size_t client : {0, 1}) match.submit(client, {{frame}});
            if (match.now() > 1s) REQUIRE(lag_of(match, 0) < 60);
        }
        const SessionStats stats = match.client(0).stats();
        REQUIRE(stats.bytes_received > 300 * 256'000 / 8 / 2);  // So twice the stream does not fit.
        return std::pair{percent(stats.late_inputs, stats.inputs), percent(stats.late_turns, stats.turns)};
    };
    const auto [inputs, turns] = late(true);
    const auto [inputs_alone, turns_alone] = late(false);
    CHECK(inputs <= inputs_alone + 1);
    CHECK(turns <= turns_alone * 1.5);
}

TEST_CASE("an extra lane closes once it has stopped helping") {
    LinkProfile link = links::broadband;
    link.blocks_datagrams = GENERATE(false, true);
    VirtualMatch<Tally> match{{.clients = 1, .link = link}};
    for (int stall = 0; stall < 3; ++stall) {
        match.run_for(2s);
        match.cut(0, 40ms);
    }
    match.run_for(10s);
    CHECK(match.client(0).stats().lanes == 2);
    match.run_for(30s);
    CHECK(match.client(0).stats().lanes == 1);
    const std::uint64_t before = match.client(0).stats().bytes_received;
    match.run_for(1s);
    CHECK(match.client(0).stats().bytes_received - before < 60 * 35);
}

TEST_CASE("datagrams follow a NAT's change of port") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::lossy}};
    match.run_for(10s);
    for (int round = 0; round < 5; ++round) {
        match.change_port(0);
        CHECK_FALSE(match.run_until([&] { return !match.client(0).stats().datagrams; }, 3s));
    }
}

TEST_CASE("losing a connection beside an extra lane loses nothing, and the connection comes back") {
    VirtualMatch<Tally> match{{.link = GENERATE(links::lossy, links::firewalled), .bots = false}};
    match.run_for(10s);
    for (int round = 1; round <= 10; ++round) {
        REQUIRE(match.run_until([&] { return match.client(0).stats().lanes == 2; }, 7s));
        match.submit(0, Tally::tap());
        match.run_for(20ms);
        match.reset_connection(0);
        CHECK_FALSE(match.run_until([&] { return match.client(0).status() != Status::playing; }, 1s));
        CHECK(books_of(match, 0).shots == round);
    }
    CHECK(match.client(0).stats().snapshots == 1);
    check_in_sync(match, 0);
}
