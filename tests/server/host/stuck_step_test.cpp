// A step that does not return, on the threaded server.

#include <future>

#include <instep/client/connect.hpp>
#include <instep/offline/local_server.hpp>

#include "replay/replay_reader.hpp"
#include "support/catch.hpp"
#include "support/hooked_game.hpp"
#include "support/scratch_folder.hpp"

using namespace instep;
using namespace std::chrono_literals;

TEST_CASE("a step that does not return fails its own match, and holds up neither the others nor the exit") {
    using test::HookedGame;
    const test::ScratchFolder folder;
    const auto is_stuck = std::make_shared<std::promise<void>>();
    std::promise<void> release;
    const auto hang = [is_stuck, released = release.get_future().share()](const Step<HookedGame::Input>& step) {
        if (step.tick() != 10 || step.players().front().name != "hang") return;
        is_stuck->set_value();
        released.wait();
    };
    auto rules = std::make_shared<const GameRules<HookedGame>>(HookedGame::Content{hang});
    ServerOptions options = LocalServer::default_options();  // It has one thread.
    options.match.ticks = 30;
    options.storage.replays = folder.path();
    options.step_limit = 3s;
    {
        const LocalServer server{rules, options};
        const auto join = [&](const std::string& match, const std::string& name) {
            return connect<HookedGame>(
                {.address = server.address(), .session = {.match = match, .name = name}, .seat_folder = {}});
        };
        auto hanging = join("stuck", "hang");
        is_stuck->get_future().wait();
        CHECK(join("other", "ann").wait().end_cause == EndCause::last_tick);
        CHECK(hanging.wait().status == Status::failed);
        CHECK(join("stuck", "ann").wait().end_cause == EndCause::last_tick);
    }

    int failures = 0;
    for (const auto& file : std::filesystem::directory_iterator{folder.path()}) {
        ReplayReader replay{file.path()};
        CHECK(replay.last_tick() == (replay.failure() ? 9 : 30));
        failures += int{replay.failure().has_value()};
    }
    CHECK(failures == 1);

    // The step may still return, long after the server has gone. Its thread then lets go of everything.
    const std::weak_ptr<const Rules> held = std::exchange(rules, nullptr);
    release.set_value();
    while (!held.expired()) std::this_thread::yield();
}
