#include <instep/desync/main.hpp>

#include <CLI/CLI.hpp>

#include <instep/desync/detail/link_profile.hpp>

#include "check/other_process.hpp"
#include "check/trace_player.hpp"
#include "commands.hpp"
#include "os/option_group.hpp"
#include "os/process.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

using detail::Arguments;

constexpr Tick max_ticks = max_match_seconds * max_tick_rate;
constexpr std::int64_t week = 604'800;

OptionGroup options_of(CLI::App& command) {
    return {command, "Options"};
}

class Tool {
public:
    void declare(CLI::App& app, GameUnderTest game) {
        game_ = std::move(game);
        game_.is_own_tool = true;
        game_.overflow_at_start = detail::take_overflow();
        app.require_subcommand(1)->fallthrough();
        app.add_flag("--json", arguments_.json, "Print one JSON event a line");
        app.footer("Exit status: 0 in sync, 1 a desync was found, 2 anything else.");
        declare_tests(app);
        declare_inspections(app);
        declare_matches(app);
        declare_load(app);
        // What --against runs at the other end. Its empty group hides it from the help.
        app.add_subcommand("trace")->group("")->callback(
            [this] { chosen_ = [this] { return detail::serve_tool_trace(game_); }; });
    }

    [[nodiscard]] int run() const {
        const auto folder = nonempty_environment_variable(detail::trace_variable);
        if (!folder) return chosen_();
        redirect_standard_streams(path_from_utf8(*folder) / detail::TraceFiles::request_name,
                                  path_from_utf8(*folder) / detail::TraceFiles::answer_name);
        return detail::serve_tool_trace(game_);
    }

private:
    using Command = int (*)(const GameUnderTest&, const Arguments&, detail::Console&);

    CLI::App& add(CLI::App& app, const char* name, Command command, const char* description) {
        return *app.add_subcommand(name, description)->callback([this, command] {
            chosen_ = [this, command] {
                detail::Console console{arguments_.json};
                return command(game_, arguments_, console);
            };
        });
    }

    CLI::Option& add_paths(CLI::App& command, const char* name, const char* description) {
        return *command.add_option(name, arguments_.paths, description)->type_name("PATH");
    }

    void declare_tests(CLI::App& app) {
        CLI::App& verify = add(app, "verify", detail::verify_command, "Re-simulate replays and compare every hash");
        add_paths(verify, "files", "Replays, reports and folders of them").required();

        CLI::App& check = add(app, "check", detail::check_command, "Hunt for nondeterminism and overflow");
        CLI::Option& files = add_paths(check, "files", "Replays whose inputs to play; without any, bots play");
        for (CLI::Option* option : declare_match(check, "--players")) option->excludes(&files);
        CLI::Option* search = options_of(check).number<std::int64_t>(
            "--seconds", 1, week, "Try fresh seeds for this long, and save what fails, shrunk",
            [this](std::int64_t count) { arguments_.searching_time = std::chrono::seconds{count}; });
        search->excludes(&files);
        check.add_option("--save", arguments_.output, "The folder for those files (default: this one)")
            ->type_name("DIR")
            ->needs(search);

        CLI::App& shrink =
            add(app, "shrink", detail::shrink_command, "Cut a failing replay down to what makes it fail");
        add_paths(shrink, "file", "A replay or a report that fails `check`").required()->expected(1);
        shrink.add_option("--output", arguments_.output, "The new replay (default: NAME-shrunk.replay)")
            ->type_name("FILE");
        options_of(shrink).seconds(
            "--seconds", 1, week,
            with_default("Stop with the best so far after this long", arguments_.shrinking_time.count()),
            arguments_.shrinking_time);

        CLI::App& explain =
            add(app, "explain", detail::explain_command, "Show the lines of source where two runs part");
        add_paths(explain, "file", "A replay or a report that fails `check`").required()->expected(1);
        explain.add_flag("--break", arguments_.stops_in_debugger, "Stop in your debugger just before the tick");

        for (CLI::App* command : {&verify, &check, &shrink, &explain}) {
            command->add_option("--against", arguments_.against)
                ->description(
                    "Also compare with this tool as built for another platform, such as "
                    "\"wine instep-desync.exe\"; may be repeated")
                ->type_name("COMMAND")
                ->allow_extra_args(false);
        }
        for (CLI::App* command : {&verify, &check}) {
            options_of(*command).number("-j,--jobs", 1U, 1024U, "Matches at a time (default: one per processor)",
                                        into(arguments_.jobs));
            command->add_option("--junit", arguments_.junit, "Write the results as JUnit XML")->type_name("FILE");
        }

        CLI::App& rerecord = add(app, "rerecord", detail::rerecord_command,
                                 "After a change to the rules, record replays anew from their inputs");
        add_paths(rerecord, "files", "Replays and folders of them, to be replaced").required();
    }

    void declare_inspections(CLI::App& app) {
        CLI::App& diff = add(app, "diff", detail::diff_command, "Find the first tick and fields that differ");
        add_paths(diff, "files", "Two replays, or one report").required()->expected(1, 2);
        diff.add_flag("--all", arguments_.all_fields, "List every field, as is always done for a report");

        CLI::App& dump = add(app, "dump", detail::dump_command, "Print a tick's state as JSON");
        add_paths(dump, "file", "A replay or a report").required()->expected(1);
        options_of(dump).number<Tick>("--tick", 0, max_ticks, "The state after this many steps (default: the last)",
                                      into(arguments_.tick));
        dump.add_flag("--client", arguments_.client, "The client's state in a report, in place of the server's");

        CLI::App& info = add(app, "info", detail::info_command, "Print a file's game, build, seed and length");
        add_paths(info, "file", "A replay or a report").required()->expected(1);
    }

    void declare_matches(CLI::App& app) {
        CLI::App& run = add(app, "run", detail::run_command, "Play a match between bots on the virtual network");
        declare_match(run, "--clients");
        std::vector<std::string> link_names;
        link_names.reserve(links::all.size());
        for (const LinkProfile& link : links::all) link_names.emplace_back(link.name);
        run.add_option("--link", arguments_.link, "Each client's connection")
            ->check(CLI::IsMember(link_names))
            ->capture_default_str();
        int& frames = arguments_.frames_per_second;
        options_of(run).number("--fps", 0, 1000, with_default("How often clients predict; 0 for never", frames),
                               into(frames));
        options_of(run).number<std::size_t>("--late", 0, max_seats, "How many of the clients join halfway through",
                                            into(arguments_.late_clients));
        run.add_flag("--one-lane", arguments_.one_lane, "Never add datagrams or a second connection");
        run.add_option("--record", arguments_.record, "Save the match as this new replay")->type_name("FILE");
        run.add_option("--reports", arguments_.reports, "Save desync reports in this folder")->type_name("DIR");

        add(app, "links", detail::links_command, "List the link profiles of the virtual network");

        CLI::App& record = add(app, "record", detail::record_command, "Record bots that join, play, drop and leave");
        add_paths(record, "file", "The replay to make").required()->expected(1);
        declare_match(record, "--players");
        Tick& interval = arguments_.keyframe_interval;
        options_of(record).number<Tick>("--keyframes", 1, max_ticks, with_default("Ticks between keyframes", interval),
                                        into(interval));
    }

    void declare_load(CLI::App& app) {
        LoadOptions& load = arguments_.load;
        OptionGroup options =
            options_of(add(app, "load", detail::load_command, "Play many light bots on a real server"));
        options.text("--connect", "HOST:PORT", "Default 127.0.0.1:7777; a password is read from INSTEP_PASSWORD",
                     [&load](const std::string& text) { load.server = parse_address(text); });
        options.number<std::size_t>("--clients", 1, 50'000, "Players in all (default 8)", into(load.clients));
        options.number<std::size_t>("--per-match", 1, max_seats, "Default 8, or as many as the game seats",
                                    into(load.per_match));
        options.number<std::size_t>("--spectators", 0, max_spectators, "Add this many to each match",
                                    into(load.spectators));
        options.seconds("--seconds", 1, week, "From when the last has started (default 10)", load.duration);
        options.seconds("--stay-seconds", 1, week, "Replace each client after about this long", load.stay);
        options.flag("--reconnect", "Go back to a server that has restarted with --state", load.reconnects);
        options.text("--match", "PREFIX", "Of the matches' names (default load)", into(load.prefix));
    }

    std::vector<CLI::Option*> declare_match(CLI::App& command, const char* players) {
        BotMatch& match = arguments_.match;
        OptionGroup options = options_of(command);
        return {
            options.number<std::size_t>(players, 1, max_seats, "How many bots play (default 4, if the game seats them)",
                                        into(match.players)),
            options.number<Tick>("--ticks", 1, max_ticks, with_default("The length of the match", match.ticks),
                                 into(match.ticks)),
            options.number<std::uint64_t>("--seed", 0, UINT64_MAX,
                                          with_default("Decides everything that happens", match.seed),
                                          [this](std::uint64_t seed) {
                                              arguments_.match.seed = seed;
                                              arguments_.has_seed = true;
                                          }),
            options.number("--tick-rate", min_tick_rate, max_tick_rate, "Ticks a second (default: the game's)",
                           into(match.tick_rate)),
            options.settings(match.settings)};
    }

    GameUnderTest game_;
    Arguments arguments_;
    std::function<int()> chosen_;
};

}  // namespace

int desync_main(const std::function<GameUnderTest()>& make_game, int argc, char** argv) {
    Tool tool;
    return run_program(
        argc, argv, "Finds, explains and prevents desyncs.", [&](CLI::App& app) { tool.declare(app, make_game()); },
        [&] { return tool.run(); });
}

}  // namespace instep
