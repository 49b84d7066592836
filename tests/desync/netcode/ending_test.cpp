#include <numeric>
#include <stdexcept>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// A shot throws.
struct Brittle : Tally {
    void step(Step<Input, Effect>& step) {
        Tally::step(step);
        if (total_shots > 0) throw std::runtime_error{"out of cheese"};
    }
};

/// Ends on tick 300 unless somebody is walking, and must not be stepped past its end.
struct Knockout : Tally {
    bool is_over = false;

    void step(Step<Input, Effect>& step) {
        if (is_over) throw std::logic_error{"stepped past the result"};
        const auto walks = [](const auto& player) { return player.is_down(Key::w); };
        is_over = step.tick() == 300 && std::ranges::none_of(step.players(), walks);
    }

    /// Larger than a message.
    [[nodiscard]] std::optional<std::vector<std::int32_t>> result() const {
        if (!is_over) return std::nullopt;
        std::vector<std::int32_t> numbers(50'000);
        std::iota(numbers.begin(), numbers.end(), 1);
        return numbers;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(is_over));
    }
};

/// Its result reads a member that is not saved, so a late joiner's own copy gives another.
struct Forgetful : Tally {
    std::int32_t steps = 0;
    bool is_over = false;

    void step(Step<Input, Effect>& step) {
        ++steps;
        is_over = step.tick() == 120;
    }

    [[nodiscard]] std::optional<std::int32_t> result() const { return is_over ? std::optional{steps} : std::nullopt; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(is_over));
    }
};

}  // namespace

TEST_CASE("a game that throws fails its match, with the reason for the clients and the turn for the replay") {
    VirtualMatch<Brittle> match{{.link = links::broadband, .bots = false, .frames_per_second = 60}};
    match.run_for(1s);
    match.submit(0, Tally::tap());
    REQUIRE(match.run_to_end(5s));

    const MatchEnding& ending = match.match().status().ending.value();
    CHECK(ending.cause == EndCause::game_failed);
    CHECK(ending.failure.value().reason == "out of cheese");
    CHECK_FALSE(ending.failure->turn.value().empty());
    for (const std::size_t client : {0, 1}) {
        CHECK(match.client(client).status() == Status::failed);
        CHECK(match.client(client).confirmed()->tick() == match.match().status().tick);
        CHECK_THAT(std::string{match.client(client).message()}, mentions("out of cheese"));
    }
}

TEST_CASE("a match goes through its phases in order") {
    VirtualMatch<Tally> match{{.clients = 1, .link = links::broadband, .match = {.players = 2, .ticks = 60}}};
    match.run_for(1s);
    std::vector phases{match.match().status().phase};
    match.add_client({});
    match.run_until(
        [&] {
            if (match.match().status().phase != phases.back()) phases.push_back(match.match().status().phase);
            return false;
        },
        2s);
    CHECK(phases == std::vector{MatchPhase::waiting, MatchPhase::running, MatchPhase::ended, MatchPhase::over});
    CHECK(match.view(0).end_cause == EndCause::last_tick);
}

TEST_CASE("a view never shows a result that was only predicted") {
    VirtualMatch<Knockout> match{{.link = links::wifi, .bots = false, .frames_per_second = 60}};
    int results_shown = 0;
    match.on_frame = [&](std::size_t client, const AnyView& any) {
        const View<Knockout> view{any};
        results_shown += int{view.current.is_over || view.previous.is_over || view.confirmed.is_over || view.result};
        if (client == 1 && view.tick >= 297) match.submit(1, Tally::press(Key::w));
    };
    match.run_for(8s);
    CHECK(results_shown == 0);
    CHECK(is_live(match, 0));
    CHECK(match.view(0).tick > 400);
}

TEST_CASE("prediction stops at a result, and the view then has the server's") {
    VirtualMatch<Knockout> match{{.link = far_away, .bots = false, .frames_per_second = 60}};
    REQUIRE(match.run_to_end(10s));
    const View<Knockout> view = match.view(0);
    CHECK(view.end_cause == EndCause::result);
    CHECK(view.tick == 300);
    CHECK(view.confirmed.is_over);
    CHECK(view.result == match.server().game().result());
}

TEST_CASE("a late joiner is told the server's result, whatever its own state says") {
    VirtualMatch<Forgetful> match{{.clients = 1}};
    match.run_for(1s);
    const std::size_t joiner = match.add_client({});
    REQUIRE(match.run_to_end(5s));
    CHECK(match.view(joiner).confirmed.steps < 120);
    CHECK(match.view(joiner).result == 120);
}

TEST_CASE("a view's confirmed state is the one that its confirmed tick and hash name") {
    VirtualMatch<Tally> match{{.link = links::wifi, .frames_per_second = 144}};
    int predicted_frames = 0;
    int wrong_frames = 0;
    match.on_frame = [&](std::size_t /*client*/, const AnyView& view) {
        if (!view.has_state) return;
        predicted_frames += int{view.tick > view.confirmed_tick};
        Bytes state;
        view.confirmed->save(state);
        wrong_frames += int{view.confirmed->tick() != view.confirmed_tick || hash_bytes(state) != view.hash};
    };
    match.run_for(5s);
    CHECK(predicted_frames > 1000);
    CHECK(wrong_frames == 0);
}

TEST_CASE("a delayed spectator holds up neither a match's name nor a shutdown") {
    VirtualMatch<Tally> match{{.clients = 1, .match = {.ticks = 120, .spectator_delay = 10min}}};
    match.run_for(1s);
    const std::size_t spectator = match.add_client({.session = {.spectate = true}});
    match.run_for(2s);
    REQUIRE(match.match().status().phase == MatchPhase::ended);

    const std::size_t again = match.add_client({});
    match.reset_connection(spectator);
    match.run_for(1s);
    CHECK(is_live(match, again));
    CHECK(&match.match_of(again) != &match.match());
    CHECK(&match.match_of(spectator) == &match.match());
    CHECK(match.client(spectator).status() == Status::playing);

    match.drain(0s);
    REQUIRE(match.run_to_end(1s));
    CHECK(match.client(spectator).end_cause() == EndCause::shutdown);
    CHECK(match.client(spectator).confirmed()->tick() == 0);
}
