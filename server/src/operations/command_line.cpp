#include "command_line.hpp"

#include <iterator>
#include <sstream>

#include <instep/common/replay_player.hpp>
#include <instep/sim/error.hpp>

#include "hooks/allowed_settings.hpp"
#include "host/server_options.hpp"
#include "os/option_group.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

constexpr std::int64_t day_in_seconds = 86'400;

void declare_matches(OptionGroup group, const Rules& rules, ServerOptions& server) {
    MatchOptions& match = server.match;
    group.number<std::size_t>("--players", 1, max_seats, "Start a match once this many have joined (default 1)",
                              into(match.players));
    group.number<std::size_t>("--max-players", 1, rules.max_players(),
                              with_default("Refuse a player past this many", rules.max_players()),
                              into(match.max_players));
    group.number("--tick-rate", min_tick_rate, max_tick_rate, with_default("Ticks a second", rules.default_tick_rate()),
                 into(match.tick_rate));
    group.number<Tick>("--ticks", 1, Tick{1} << 40, "End each match at this tick", into(match.ticks));
    group.number<std::uint64_t>("--seed", 0, UINT64_MAX, "Seed every match alike (default: random for each)",
                                into(server.seed));
    group.flag("--once", "Host one match, and exit when it is over", server.once);
    group.seconds("--spectator-delay-seconds", 0, 3600, "Keep spectators this far behind (default 0)",
                  match.spectator_delay);
    group.seconds("--reclaim-seconds", 0, 3600, with_default("Keep a dropped player's seat", match.reclaim_limit),
                  match.reclaim_limit);
    group.text("--allow-set", "RULES", "What a match's creator may set, as in \"map rounds=1..5 mode=duel,teams\"",
               [&](const std::string& text) {
                   std::istringstream words{text};
                   server.allowed_settings.assign(std::istream_iterator<std::string>{words}, {});
                   check_allowed_settings(rules, server.allowed_settings);
               });
    group.flag("--debug", "Pause a match while one of its clients is silent, as at a breakpoint",
               match.pause_for_silence);
}

void check_secret(const std::string& secret) {
    if (has_control_character(secret)) throw Error{"it holds a line break or another control character"};
    if (CLI::detail::trim_copy(secret).empty()) throw Error{"it is empty; leave it out to let everyone in"};
}

void declare_access(OptionGroup group, ServerOptions& server) {
    group.text("--listen", "HOST:PORT", "Default 127.0.0.1:7777; [::]:7777 is every interface; port 0 picks one",
               [&](const std::string& text) { server.listen = parse_address(text); });
    group.text("--password", "TEXT", "Require this password; better given as INSTEP_PASSWORD, which ps does not show",
               [&](const std::string& password) {
                   check_secret(password);
                   server.lobby.password = password;
               });
    group.text("--ticket-keys", "KEY[,KEY]", "Require a ticket signed with either; better given as INSTEP_TICKET_KEYS",
               [&](const std::string& keys) {
                   check_secret(CLI::detail::trim_copy(keys));
                   server.lobby.ticket_keys = CLI::detail::split(keys, ',');
                   for (std::string& key : server.lobby.ticket_keys) check_ticket_key(CLI::detail::trim(key));
               });
    group.text("--admin", "HOST:PORT", "Serve the operator's HTTP API here; or, for `admin`, where it is",
               [&](const std::string& text) { server.admin.listen = parse_address(text); });
    group.text("--admin-token", "TEXT", "What that API requires; better given as INSTEP_ADMIN_TOKEN",
               [&](const std::string& token) {
                   server.admin.token = CLI::detail::trim_copy(token);
                   if (has_control_character(server.admin.token)) throw Error{"it holds a control character"};
               });
}

void declare_limits(OptionGroup group, ServerOptions& server) {
    constexpr std::size_t most = 1'000'000;
    ServerLimits& limits = server.limits;
    group.number("--threads", 1, 256, with_default("Threads that run matches", server.threads), into(server.threads));
    group.number<std::size_t>("--max-matches", 1, most, with_default("Matches at once", limits.matches),
                              into(limits.matches));
    group.number<std::size_t>("--max-connections", 1, most, with_default("Connections at once", limits.connections),
                              into(limits.connections));
    group.number<std::size_t>("--max-per-address", 1, most,
                              with_default("Connections from another machine", ServerLimits::default_per_address),
                              into(limits.connections_per_address));
    group.number("--max-load-percent", 1, 100, with_default("CPU use above which no match starts", limits.load_percent),
                 into(limits.load_percent));
    group.number<std::uint64_t>("--max-disk-mb", 1, most * most,
                                with_default("MiB of replays and reports", server.storage.max_bytes >> 20U),
                                [&](std::uint64_t mebibytes) { server.storage.max_bytes = mebibytes << 20U; });
    group.seconds("--drain-seconds", 0, day_in_seconds,
                  with_default("After SIGTERM, wait this long for a break in each match", server.drain_limit),
                  server.drain_limit);
    group.seconds("--step-limit-seconds", 2, day_in_seconds,
                  with_default("End a match whose step takes this long", server.step_limit), server.step_limit);
}

std::filesystem::path folder_named(const std::string& text) {
    if (text == "~" || text.starts_with("~/"))
        throw Error{"only a shell knows what ~ stands for: write the whole path"};
    return path_from_utf8(text);
}

void declare_saving(OptionGroup group, ServerCommand& command) {
    StorageOptions& storage = command.server.storage;
    group.text("--state", "DIR", "Keep running matches here, so that they go on after a crash or a restart",
               [&](const std::string& folder) { storage.state = folder_named(folder); });
    group.text("--saves", "DIR", "Where `admin save` writes (default: saves)",
               [&](const std::string& folder) { storage.saves = folder_named(folder); });
    group.text("--resume", "FILE", "Start each match from this saved match or replay",
               [&](const std::string& file) { command.resume = folder_named(file); });
    group.number<Tick>("--resume-tick", 0, Tick{1} << 40, "From this tick of it (default: its last)",
                       into(command.resume_tick));
}

void declare_output(OptionGroup group, ServerCommand& command) {
    ServerOptions& server = command.server;
    group.text("--record", "DIR", "Save a replay of each match here",
               [&](const std::string& folder) { server.storage.replays = folder_named(folder); });
    group.text("--reports", "DIR", "Save a report of each desync here (default: reports; \"\" for none)",
               [&](const std::string& folder) { server.storage.reports = folder_named(folder); });
    group.text("--metrics", "HOST:PORT", "Serve /metrics, /healthz and /matches over HTTP",
               [&](const std::string& text) { server.metrics = parse_address(text); });
    group.flag("--json", "Write events to standard output, one JSON object a line", command.json);
    group.choice("--log-level", {"debug", "info", "warning", "error", "off"}, "Default info", command.log_level);
    group.choice("--log-format", {"text", "json"}, "Of the log, on standard error (default text)", command.log_format);
}

void declare_ticket_command(CLI::App& app, ServerCommand& command) {
    CLI::App& issue = *app.add_subcommand("ticket", "Print a join ticket, signed with the first of the ticket keys");
    issue.fallthrough()->callback([&] { command.issue = true; });
    OptionGroup group{issue, "Options"};
    group.text("--match", "NAME", "The match that it admits to", into(command.ticket.match))->required();
    group.text("--player", "ID", "The player's stable id", into(command.ticket.player_id))->required();
    group.text("--data", "TEXT", "Given to the game when the player joins", into(command.ticket.data));
    group.flag("--spectate", "Admit only to watch", command.ticket.spectate_only);
    group.seconds("--valid-seconds", 1, 366 * day_in_seconds, "Until it expires (default 300)", command.ticket_life);
}

/// CLI11's own `envname` would not read UTF-8 on Windows.
void apply_environment(CLI::App& app, const std::string& flag, const std::string& variable) {
    CLI::Option* const option = app.get_option(flag);
    const std::optional<std::string> value = environment_variable(variable);
    if (!value || !option->empty()) return;
    try {
        option->add_result(*value)->run_callback();
    } catch (const Error& error) {
        throw Error{variable + std::string{error.what()}.substr(flag.size())};
    }
}

Bytes encode_settings(const Rules& rules, const std::vector<GameSetting>& given) {
    const auto first = [&](std::size_t count) {
        std::vector<Setting> changes;
        changes.reserve(count);
        for (std::size_t index = 0; index < count; ++index) changes.push_back(given[index].setting);
        return make_settings(rules, changes);
    };
    try {
        return first(given.size());
    } catch (const Error& whole) {
        // The one to blame is the first that brings this very error; another may be put right by a later setting.
        for (std::size_t count = 1; count <= given.size(); ++count) {
            try {
                first(count);
            } catch (const Error& error) {
                if (std::string_view{error.what()} == whole.what())
                    throw Error{given[count - 1].origin + ": " + error.what()};
            }
        }
        throw;
    }
}

std::string settings_help(const Rules& rules) {
    std::string help = "Change a setting of the game; may be repeated";
    for (const Setting& setting : list_settings(rules.info().settings, rules.default_settings())) {
        help += "\n  " + setting.name + "=" + setting.value;
    }
    return help;
}

}  // namespace

void declare_server_options(CLI::App& app, const Rules& rules, ServerCommand& command) {
    command.server.storage.reports = "reports";
    app.get_formatter()->column_width(32);
    CLI::Option* const config = app.add_option("--config", "Read a TOML file whose keys are these options' names");
    config->type_name("FILE")->configurable(false);
    app.add_flag("--check-config", command.check_config, "Only check the options and the file")->configurable(false);

    declare_matches({app, "Matches"}, rules, command.server);
    CLI::Option* const set = app.add_option("--set")->description(settings_help(rules));
    set->type_name("NAME=VALUE")->group("Matches")->take_all();
    declare_access({app, "Access"}, command.server);
    declare_limits({app, "Limits"}, command.server);
    declare_saving({app, "Saving"}, command);
    declare_output({app, "Output"}, command);
    declare_admin_command(app, command.admin_call);
    declare_ticket_command(app, command);

    app.callback([&app, &rules, &command, config, set] {
        apply_environment(app, "--password", "INSTEP_PASSWORD");
        apply_environment(app, "--ticket-keys", "INSTEP_TICKET_KEYS");
        apply_environment(app, "--admin-token", "INSTEP_ADMIN_TOKEN");
        std::vector<GameSetting> settings;
        if (!config->empty()) settings = apply_config_file(config->results().front(), app);
        for (const std::string& assignment : set->results()) settings.push_back({parse_setting(assignment), "--set"});
        command.server.match.settings = encode_settings(rules, settings);
        if (command.resume_tick && command.resume.empty()) throw Error{"--resume-tick needs --resume"};
        if (!command.resume.empty() && app.get_subcommands().empty()) {
            command.server.match.saved =
                std::make_shared<SavedMatch>(load_match(rules, command.resume, command.resume_tick));
        }
        if (!command.issue) check_server_options(rules, command.server);
    });
}

}  // namespace instep
