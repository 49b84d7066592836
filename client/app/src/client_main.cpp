#include <instep/app/client_main.hpp>

#include <chrono>
#include <optional>

#include <instep/sim/error.hpp>

#include "client_group.hpp"
#include "net/event_loop.hpp"
#include "net/stop_signals.hpp"
#include "os/clock.hpp"
#include "os/system.hpp"
#include "playback.hpp"
#include "screen_context.hpp"

namespace instep {
namespace {

/// Stays until the match ends, or until Ctrl+C or SIGTERM, which give up the seat in good order.
ClientReport play_headless(const std::shared_ptr<const Rules>& rules, const ClientCommand& command,
                           Reporter& reporter) {
    constexpr std::chrono::milliseconds look_interval{50};
    EventLoop loop;
    const Strand strand{loop};
    const StopSignals signals{strand, [&](StopSignal /*signal*/) { loop.stop(); }};
    ClientGroup clients{rules, command, reporter};
    std::optional<Timer> look;
    look.emplace(strand, [&] {
        if (clients.client().wait_for(Duration{})) loop.stop();
        look->set(local_now() + look_interval);
    });
    look->set(local_now());
    loop.run();
    return clients.client().leave();
}

Window open_window(const WindowOptions& options) {
    try {
        return Window{options};
    } catch (const Error& error) {
        throw Error{std::string{error.what()} + " (--headless needs none)"};
    }
}

}  // namespace

int run_client(int argc, char** argv, const std::shared_ptr<const Rules>& rules, const WindowOptions& window,
               const std::function<std::unique_ptr<Presenter>()>& make_presenter, const LogSink& log) {
    use_parent_console();
    ClientCommand command;
    const auto run = [&] {
        Reporter reporter{rules, command.json, log};
        if (command.headless) return reporter.exit_status(play_headless(rules, command, reporter));

        // A file that cannot be played is refused before a window opens.
        std::optional<Playback> playback;
        if (!command.replay.empty()) playback.emplace(*rules, command.replay);
        WindowOptions options = window;
        options.frame_rate = command.frame_rate.value_or(options.frame_rate);
        ScreenContext context{rules, reporter, make_presenter(), open_window(options)};
        if (argc == 1) close_own_console();

        if (!playback) return reporter.exit_status(play_in_window(context, command));
        watch_replay(context, *playback);
        return playback->mismatch() ? reporter.report_mismatch(*playback->mismatch()) : exit_in_sync;
    };
    const std::string description = "Plays " + window.title + ". With no options, its window asks where.";
    return run_program(argc, argv, description, [&](CLI::App& app) { declare_client_options(app, command); }, run);
}

}  // namespace instep
