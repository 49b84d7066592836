// The threaded server, in this process, over loopback.

#include <instep/server/server.hpp>

#include <atomic>
#include <future>
#include <thread>

#include <instep/desync/detail/verify.hpp>
#include <instep/sim/game_rules.hpp>
#include "load/load.hpp"
#include "net/tcp.hpp"
#include "os/clock.hpp"
#include "os/program.hpp"
#include "replay/replay_reader.hpp"

#include "support/catch.hpp"
#include "support/hooked_game.hpp"
#include "support/scratch_folder.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

using test::HookedGame;
using HookedStep = Step<HookedGame::Input>;

struct Drifting : HookedGame {
    void step(HookedStep& step, const Content& content) {
        HookedGame::step(step, content);
        ++taps;
    }
};

class RunningServer {
public:
    explicit RunningServer(ServerOptions options, HookedGame::Content content = {})
        : server_{std::make_shared<GameRules<HookedGame>>(std::move(content)), on_any_port(std::move(options)), log_,
                  events_} {}

    ~RunningServer() { server_.stop(); }

    /// Plays until the matches end.
    template <class Game = HookedGame>
    [[nodiscard]] std::future<LoadResult> play(LoadOptions load) const {
        load.server.port = server_.port();
        return std::async(std::launch::async, [load] { return run_load(GameRules<Game>{}, load); });
    }

    void drain() { server_.drain(); }
    int wait() { return status_.get(); }

private:
    static ServerOptions on_any_port(ServerOptions options) {
        options.listen.port = 0;
        return options;
    }

    Log log_{LogLevel::off};
    EventWriter events_{false};
    Server server_;
    std::future<int> status_ = std::async(std::launch::async, [this] { return server_.run(); });
};

std::vector<Tick> last_ticks_in(const std::filesystem::path& folder) {
    std::vector<Tick> ticks;
    for (const auto& file : std::filesystem::directory_iterator{folder}) {
        ReplayReader replay{file.path()};
        CHECK_FALSE(replay.is_cut_short());
        ticks.push_back(replay.last_tick());
    }
    std::ranges::sort(ticks);
    return ticks;
}

}  // namespace

TEST_CASE("a game that throws ends its own match, and its replay fails the same way until the game is fixed") {
    const test::ScratchFolder folder;
    std::atomic<bool> has_thrown = false;
    const auto throw_once = [&](const HookedStep& step) {
        if (step.tick() == 30 && !has_thrown.exchange(true)) throw std::logic_error{"broken on purpose"};
    };
    RunningServer server{{.match = {.players = 2, .ticks = 60}, .storage = {.replays = folder.path()}}, {throw_once}};
    CHECK(server.play({.clients = 4, .per_match = 2, .duration = 90s}).get().failures == 2);
    server.drain();
    CHECK(server.wait() == exit_in_sync);

    const std::vector<Tick> ticks = last_ticks_in(folder.path());
    REQUIRE(ticks.size() == 2);
    CHECK(ticks[0] == 29);
    CHECK(ticks[1] == 60);

    has_thrown = false;
    const GameUnderTest broken{std::make_shared<GameRules<HookedGame>>(HookedGame::Content{throw_once})};
    const auto files = find_replays({folder.path()});
    const auto failed =
        *std::ranges::find_if(files, [](const auto& file) { return ReplayReader{file}.failure().has_value(); });
    CHECK_THAT(verify(broken, failed).error, mentions("tick 30: broken on purpose"));
    has_thrown = false;
    CHECK_THAT(check(broken, failed, {.wait_for_clock = false}).error, mentions("tick 30: broken on purpose"));
    CHECK(verify(game_under_test<HookedGame>(), failed));
}

TEST_CASE("a match plays from start to end while another is stuck in one tick") {
    std::promise<void> stuck;
    std::promise<void> release;
    std::atomic<bool> has_stuck = false;
    const auto stick_once = [&](const HookedStep&) {
        if (has_stuck.exchange(true)) return;
        stuck.set_value();
        release.get_future().wait();
    };
    RunningServer server{{.match = {.ticks = 30}}, {stick_once}};
    auto costly = server.play({.clients = 1, .duration = 90s, .prefix = "costly"});
    stuck.get_future().wait();
    const LoadResult cheap = server.play({.clients = 1, .duration = 90s, .prefix = "cheap"}).get();
    release.set_value();
    CHECK(cheap.turns == 30);
    CHECK(cheap.failures == 0);
    costly.wait();
}

TEST_CASE("a drain ends a match that has no break after the grace period, and starts no other") {
    std::promise<void> playing;
    const auto tell = [&](const HookedStep& step) {
        if (step.tick() == 5) playing.set_value();
    };
    RunningServer server{{.drain_limit = 2s}, {tell}};
    auto running = server.play({.clients = 1, .duration = 90s});
    playing.get_future().wait();
    const LocalTime began = local_now();
    server.drain();
    CHECK(server.play({.clients = 1, .prefix = "late"}).get().joins == 0);
    CHECK(running.get().failures == 0);
    CHECK(local_now() - began >= 2s);
    CHECK(server.wait() == exit_in_sync);
}

TEST_CASE("four threads host matches whose players keep coming and going") {
    const test::ScratchFolder folder;
    ServerOptions options{.match = {.reclaim_limit = 200ms},
                          .lobby = {.password = "secret"},
                          .limits = {.load_percent = 100},
                          .storage = {.replays = folder.path()},
                          .threads = 4,
                          .drain_limit = 0s};
    RunningServer server{options};
    const LoadResult result =
        server.play({.clients = 24, .per_match = 4, .duration = 3s, .stay = 500ms, .password = "secret"}).get();
    server.drain();
    CHECK(server.wait() == exit_in_sync);
    CHECK(result.joins > 24);
    CHECK(result.turns > 0);
    CHECK(result.desyncs == 0);
    CHECK(last_ticks_in(folder.path()).size() >= 6);
}

TEST_CASE("the load's spectators take no seat, and follow their match to its end") {
    std::atomic<std::size_t> seated = 0;
    const auto count = [&](const HookedStep& step) { seated = step.players().size(); };
    RunningServer server{{.match = {.players = 2, .ticks = 60}}, {count}};
    const LoadResult result = server.play({.clients = 2, .per_match = 2, .spectators = 3, .duration = 90s}).get();
    CHECK(result.joins == 5);
    CHECK(result.failures + result.desyncs == 0);
    CHECK(result.turns > 2 * 60);
    CHECK(seated == 2);
}

TEST_CASE("the load notices a server whose game differs") {
    RunningServer server{{.match = {.ticks = 10}}};
    CHECK(server.play<Drifting>({.clients = 1, .duration = 90s}).get().desyncs == 1);
}

TEST_CASE("a household's IPv6 addresses count as one") {
    CHECK(origin_of("2001:db8:1:2:a:b:c:d") == "2001:db8:1:2::/64");
    CHECK(origin_of("192.0.2.7") == "192.0.2.7");
    CHECK(origin_of("::1") == "::1");
}
