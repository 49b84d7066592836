#include "support.hpp"

using namespace instep;
using namespace instep::test;

TEST_CASE("control returns within a second of a server's pause, however long, and no press is lost") {
    const Duration pause = GENERATE(as<Duration>{}, 400ms, 3s, 12s, 70s, 20min);
    const Tick window = GENERATE(0, 64);
    INFO(in_seconds(pause) << " s, prediction window " << window);
    VirtualMatch<Tally> match{
        {.link = links::wifi, .bots = false, .frames_per_second = 30, .session = {.prediction_window = window}}};
    match.run_for(3s);
    match.freeze_server(pause);
    int presses = 0;
    for (const Duration end = match.now() + pause; match.now() < end; match.run_for(100ms)) {
        presses += int{match.submit(0, Tally::tap())};
    }

    CHECK(match.submit(0, Tally::press(Key::w)));
    CHECK(match.run_until([&] { return books_of(match, 0).ticks_walked > 0; }, 1s));
    match.run_for(1s);
    CHECK(books_of(match, 0).shots == presses);
    CHECK(presses >= std::min<std::int64_t>(pause / 100ms, 45));
    CHECK(match.server_log().refusals.empty());
    for (const std::size_t client : {0, 1}) {
        CHECK(is_live(match, client));
        CHECK(std::chrono::abs(match.clock_error(client).value()) < 5ms);
        CHECK(std::abs(match.view(client).tick - match.server().tick()) < 15);
        CHECK(match.client(client).stats().snapshots == 1);
        check_in_sync(match, client);
    }
}

TEST_CASE("however fast a player taps during a pause, the controls answer within a second of its end") {
    const int tick_rate = GENERATE(10, 20, 60, 144);
    const Duration gap = GENERATE(as<Duration>{}, 130ms, 250ms);
    const Duration pause = GENERATE(as<Duration>{}, 2s, 10s, 25s);
    INFO(tick_rate << " Hz, a tap every " << in_seconds(gap) << " s for " << in_seconds(pause) << " s");
    VirtualMatch<Tally> match{{.link = links::broadband, .bots = false, .match = {.tick_rate = tick_rate}}};
    match.run_for(3s);
    match.freeze_server(pause);
    int presses = 0;
    const Duration end = match.now() + pause;
    for (; match.now() < end; match.run_for(std::min(gap, end - match.now()))) {
        presses += int{match.submit(0, Tally::tap())};
    }

    CHECK(match.submit(0, Tally::press(Key::w)));
    CHECK(match.run_until([&] { return books_of(match, 0).ticks_walked > 0; }, 1s));
    match.run_for(1s);
    CHECK(presses >= 8);
    CHECK(books_of(match, 0).shots == presses);
}

TEST_CASE("a connection that breaks before a paused server's system accepts it ends that attempt") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband}};
    match.run_for(1s);
    match.freeze_server(3s);
    const std::size_t newcomer = match.add_client({});
    match.run_for(1ms);
    match.reset_connection(newcomer);
    match.run_for(5s);
    CHECK(match.client(newcomer).status() == Status::disconnected);
    CHECK(is_live(match, 0));
}

TEST_CASE("a pause does not use up the time for which a dropped player's seat is kept") {
    VirtualMatch<Tally> match;
    match.run_for(1s);
    match.kill(1);
    match.freeze_server(5min);
    match.run_for(5min + 55s);
    CHECK(match.server().players().size() == 2);
    match.run_for(10s);
    CHECK(match.server().players().size() == 1);
}

TEST_CASE("a delayed spectator keeps the same distance after a pause") {
    VirtualMatch<Tally> match{{.link = links::broadband, .match = {.spectator_delay = 5s}}};
    match.run_for(10s);
    const std::size_t spectator = match.add_client({.session = {.spectate = true}});
    match.run_for(2s);
    match.freeze_server(30s);
    match.run_for(31s);
    CHECK(lag_of(match, spectator) >= 300);
    CHECK(lag_of(match, spectator) <= 310);
}

TEST_CASE("a client that is frozen again while it catches up is not taken for a slow one") {
    VirtualMatch<Tally> match{{.clients = 1}};
    const std::size_t client = match.add_client({.step_cost = 8ms});
    match.run_for(1s);
    for (int freezes = 0; freezes < 3; ++freezes) {
        match.freeze(client, 8s);
        match.run_for(10s);
    }
    CHECK(match.run_until([&] { return is_live(match, client); }, 30s));
}

namespace {

/// Its bots fill every turn with bytes that no guess can stand for.
struct Chatty {
    static constexpr std::string_view name = "chatty";
    static constexpr int version = 1;

    struct Input {
        std::array<std::uint32_t, 200> words{};

        [[nodiscard]] Input guess() const { return {}; }
        bool merge(const Input& /*newer*/) { return true; }

        template <class Archive>
        void serialize(Archive& archive) {
            archive(CEREAL_NVP(words));
        }
    };

    std::uint32_t sum = 0;

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) sum += player.input.words[0];
    }

    Input bot(Seat /*seat*/, const Input& /*previous*/, Rng& rng) const { return {{rng.next()}}; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sum));
    }
};

}  // namespace

TEST_CASE("a spectator who gets old turns faster than it can play them still catches up", "[long]") {
    VirtualMatch<Chatty> match{{.clients = 4, .match = {.spectator_delay = 1s}}};
    match.run_for(20s);
    // The link carries the turns at 1.7 times their rate, and the machine plays them at 1.3 times.
    const LinkProfile narrow{.round_trip = 30ms, .down_bits_per_second = 2'700'000};
    const std::size_t spectator = match.add_client({.session = {.spectate = true}, .link = narrow, .step_cost = 13ms});
    match.run_for(1s);
    CHECK(match.run_until([&] { return lag_of(match, spectator) < 80; }, 60s));
    CHECK(match.client(spectator).status() == Status::playing);
    CHECK(match.server_log().refusals.empty());
}
