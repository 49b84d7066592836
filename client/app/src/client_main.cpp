#include <instep/app/client_main.hpp>

#include <chrono>
#include <optional>

#include <instep/common/clock.hpp>
#include <instep/common/event_loop.hpp>
#include <instep/sim/error.hpp>

#include "desktop.hpp"
#include "party.hpp"
#include "playback.hpp"

namespace instep {
namespace {

/// Stays until the match ends, or until Ctrl+C or SIGTERM, which give up the seat in good order.
ClientReport play_headless(const std::shared_ptr<const Rules>& rules, const ClientCommand& command,
                           Reporter& reporter) {
    constexpr std::chrono::milliseconds look_interval{50};
    EventLoop loop;
    const Strand strand{loop};
    const StopSignals signals{strand, [&](bool /*urgent*/) { loop.stop(); }};
    Party party{rules, command, reporter};
    std::optional<Timer> look;
    look.emplace(strand, [&] {
        if (party.client().wait_for(Duration{})) loop.stop();
        look->set(local_now() + look_interval);
    });
    look->set(local_now());
    loop.run();
    return party.client().leave();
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
               const std::function<std::unique_ptr<Presenter>()>& make_presenter) {
    ClientCommand command;
    const auto run = [&] {
        Reporter reporter{rules, command.json};
        if (command.headless) return reporter.exit_status(play_headless(rules, command, reporter));

        // A file that cannot be played is refused before a window opens.
        std::optional<Playback> playback;
        if (!command.replay.empty()) playback.emplace(*rules, command.replay);
        WindowOptions options = window;
        options.frame_rate = command.frame_rate.value_or(options.frame_rate);
        Desktop desktop{rules, reporter, make_presenter(), open_window(options)};
        if (argc == 1) close_own_console();

        if (!playback) return reporter.exit_status(play_in_window(desktop, command));
        watch_replay(desktop, *playback);
        return playback->mismatch() ? reporter.report_mismatch(*playback->mismatch()) : exit_in_sync;
    };
    const std::string description = "Plays " + window.title + ". With no options, its window asks where.";
    return run_program(
        argc, argv, description, [&](CLI::App& app) { declare_client_options(app, command); }, run);
}

}  // namespace instep
