#include <map>
#include <set>

#include "support.hpp"

using namespace instep;
using namespace instep::test;

namespace {

/// Follows the effects in a client's views, and fails if one is handed out or settled twice.
struct EffectWatcher {
    void watch(const View<Tally>& view) {
        for (const auto& effect : view.effects) {
            REQUIRE(handed_out.emplace(effect.id, effect.value).second);
            (effect.confirmed ? confirmed : open).insert(effect.id);
        }
        for (const EffectId id : view.confirmed_effects) {
            REQUIRE(open.erase(id) == 1);
            confirmed.insert(id);
        }
        for (const EffectId id : view.cancelled_effects) REQUIRE(open.erase(id) == 1);
    }

    [[nodiscard]] std::size_t cancelled() const { return handed_out.size() - confirmed.size() - open.size(); }

    std::map<EffectId, Tally::Effect> handed_out;
    std::set<EffectId> open;
    std::set<EffectId> confirmed;
};

int shots_shown(VirtualMatch<Tally>& match, std::size_t viewer, std::size_t shooter) {
    return match.view(viewer).current.books.at(seat_of(match, shooter)).shots;
}

}  // namespace

TEST_CASE("a player's own input shows on the next tick at any ping") {
    for (const Duration round_trip : {1ms, 80ms, 300ms, 900ms}) {
        INFO(in_milliseconds(round_trip));
        VirtualMatch<Tally> match{{.link = {.round_trip = round_trip}, .bots = false}};
        match.run_for(15s);
        const Tick tick = match.view(0).tick;
        match.submit(0, Tally::tap());
        CHECK(shots_shown(match, 0, 0) == 0);
        REQUIRE(match.run_until([&] { return match.view(0).tick > tick; }, 18ms));
        CHECK(match.view(0).tick == tick + 1);
        CHECK(shots_shown(match, 0, 0) == 1);
        CHECK(match.view(0).previous.total_shots == 0);
    }
}

TEST_CASE("a key that flips on every tick causes many rollbacks and no alarm") {
    VirtualMatch<Tally> match{{.link = far_away, .bots = false, .frames_per_second = 60}};
    match.run_for(3s);
    for (int tick = 0; tick < 600; ++tick) {
        match.submit(1, tick % 2 == 0 ? Tally::press(Key::w) : Tally::Input{});
        match.run_for(16'667us);
    }
    CHECK(match.client(0).stats().rollbacks > 450);
    CHECK(match.client(0).stats().deepest_rollback >= 18);
    CHECK(books_of(match, 1).ticks_walked > 280);
    check_in_sync(match, 0);
}

TEST_CASE("a remote key that stays down is predicted as held, with one shot and one rollback") {
    VirtualMatch<Tally> match{{.link = {.round_trip = 100ms}, .bots = false, .frames_per_second = 144}};
    match.run_for(5s);
    const auto rollbacks = match.client(0).stats().rollbacks;
    match.submit(1, Tally::press(Key::space));
    REQUIRE(match.run_until([&] { return shots_shown(match, 0, 1) > 0; }, 1s));
    CHECK(match.view(0).players[seat_of(match, 1)].key(Key::space) == KeyState::hold);
    match.run_for(2s);
    CHECK(shots_shown(match, 0, 1) == 1);
    CHECK(match.client(0).stats().rollbacks == rollbacks + 1);
}

TEST_CASE("prediction stops at its window, and a contradiction of its oldest tick still rolls back") {
    VirtualMatch<Tally> match{
        {.link = links::broadband, .bots = false, .match = {.ticks = 300}, .session = {.prediction_window = 8}}};
    match.run_for(3s);
    match.submit(1, Tally::tap());
    match.run_for(10ms);
    match.cut(0, 600ms);
    match.run_for(500ms);
    CHECK(match.view(0).tick == match.view(0).confirmed_tick + 8);
    CHECK(match.view(0).blend == 1);
    CHECK(shots_shown(match, 0, 1) == 0);

    CHECK(match.run_until([&] { return match.view(0).corrected; }, 1s));
    CHECK(shots_shown(match, 0, 1) == 1);
    REQUIRE(match.run_to_end(5s));
    CHECK(match.view(0).tick == 300);
    CHECK(match.view(0).hash == match.server().hash());
    CHECK(match.view(0).current.luck == match.server().game().luck);
}

TEST_CASE("a late shot never vanishes from the screen, and ends up with the server's draw") {
    VirtualMatch<Tally> match{{.bots = false}};
    match.run_for(3s);
    match.cut(0, 100ms);
    match.submit(0, Tally::tap());
    REQUIRE(match.run_until([&] { return shots_shown(match, 0, 0) == 1; }, 20ms));
    match.submit(1, Tally::tap());
    CHECK_FALSE(match.run_until([&] { return shots_shown(match, 0, 0) != 1; }, 1s));
    CHECK(match.client(0).stats().late_inputs > 0);
    CHECK(match.view(0).current.total_shots == 2);
    CHECK(match.view(0).current.luck == match.server().game().luck);
}

TEST_CASE("each effect is handed out once, and each predicted one is confirmed or cancelled once") {
    const int frames_per_second = GENERATE(20, 60, 240);
    const Tick window = GENERATE(0, 64);
    INFO(frames_per_second << " frames a second, window " << window);
    VirtualMatch<Tally> match{{.seed = 11,
                               .clients = 3,
                               .link = links::lossy,
                               .frames_per_second = frames_per_second,
                               .match = {.ticks = 1800},
                               .session = {.prediction_window = window, .second_lane = false}}};
    EffectWatcher watcher;
    match.on_frame = [&](std::size_t client, const AnyView& view) {
        if (client == 0) watcher.watch(View<Tally>{view});
    };
    REQUIRE(match.run_to_end(40s));
    watcher.watch(match.view(0));

    std::set<std::pair<Seat, int>> shots;
    for (const EffectId id : watcher.confirmed) shots.emplace(watcher.handed_out[id].seat, watcher.handed_out[id].shot);
    CHECK(match.server().game().total_shots > 50);
    CHECK(std::ssize(watcher.confirmed) == match.server().game().total_shots);
    CHECK(shots.size() == watcher.confirmed.size());
    CHECK(watcher.open.empty());
    CHECK((watcher.cancelled() > 0) == (window > 0));
}

TEST_CASE("drawn time runs forwards and evenly, with prediction or with input delay") {
    const Tick window = GENERATE(0, 64);
    INFO("window " << window);
    VirtualMatch<Tally> match{
        {.link = links::broadband, .frames_per_second = 144, .session = {.prediction_window = window}}};
    match.run_for(5s);
    double last = 0;
    int frames = 0;
    int uneven = 0;
    match.on_frame = [&](std::size_t client, const AnyView& view) {
        if (client != 0) return;
        const double time = static_cast<double>(view.tick) + view.blend;
        REQUIRE(time >= last);
        REQUIRE(view.previous->tick() == view.tick - 1);
        if (window == 0) REQUIRE(view.tick == view.confirmed_tick);
        if (last > 0 && std::abs(time - last - 60.0 / 144) > 0.1) ++uneven;
        last = time;
        ++frames;
    };
    match.run_for(30s);
    CHECK(frames > 4300);
    CHECK(uneven < frames / 50);
    if (window == 0) CHECK(match.client(0).stats().rollbacks == 0);
}

TEST_CASE("ten presses are ten shots however they fall among frames and ticks") {
    for (const Duration gap : {0ms, 4ms, 17ms, 50ms}) {
        VirtualMatch<Tally> match{{.link = links::wifi, .bots = false}};
        match.run_for(2s);
        for (int press = 0; press < 10; ++press) {
            REQUIRE(match.submit(0, Tally::tap()));
            match.run_for(gap);
        }
        match.run_for(1s);
        CHECK(books_of(match, 0).shots == 10);
    }
}
