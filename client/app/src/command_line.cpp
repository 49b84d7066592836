#include "command_line.hpp"

#include <limits>

#include <CLI/CLI.hpp>

#include <instep/common/transport.hpp>
#include <instep/sim/error.hpp>
#include <instep/window/window.hpp>

#include "os/option_group.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

constexpr Tick max_tick = Tick{1} << 40;
constexpr std::uint64_t max_seed = std::numeric_limits<std::uint64_t>::max();
constexpr int max_frame_rate = 1000;

auto name_into(std::string& target) {
    return [&target](const std::string& name) {
        if (!is_valid_name(name)) throw Error{"expected UTF-8 of at most " + std::to_string(max_name_bytes) + " bytes"};
        target = name;
    };
}

auto path_into(std::filesystem::path& target) {
    return [&target](const std::string& path) {
        if (path.empty()) throw Error{"the path is empty"};
        target = path_from_utf8(path);
    };
}

void declare_joining(CLI::App& app, OptionGroup group, ConnectOptions& connect) {
    SessionOptions& session = connect.session;
    group.text("--connect", "HOST:PORT", "Join this server",
               [&](const std::string& address) { connect.address = to_string(parse_address(address)); });
    group.text("--match", "NAME", "The match to join or create (default: " + session.match + ")",
               name_into(session.match));
    group.text("--name", "NAME", "The player's name", name_into(session.name));
    group.settings(session.settings)->description("Ask for a setting, if this creates the match; may be repeated");
    group.flag("--spectate", "Watch without a seat", session.spectate);
    group.text("--password", "TEXT", "Better given as INSTEP_PASSWORD, which ps does not show", into(session.password));
    group.text("--ticket", "TEXT", "A join ticket; or INSTEP_TICKET", into(session.ticket));
    group.number<Tick>("--prediction", 0, session.prediction_window,
                       "Predict at most this many ticks; 0 plays with input delay instead",
                       into(session.prediction_window));
    app.add_flag_callback(
           "--one-lane", [&session] { session.second_lane = false; }, "Never add datagrams or a second connection")
        ->group("Joining");
    group.number<Tick>("--ticks", 1, max_tick, "Leave this many ticks after joining", into(connect.leave_after));
}

void declare_offline(CLI::App& app, OptionGroup group, ClientCommand& command) {
    OfflineMatch& match = command.offline_match;
    CLI::Option* offline = group.flag("--offline", "Play on a server inside this process", command.offline);
    group.number<std::size_t>("--bots", 0, max_seats - 1, "Add this many bots", into(match.bots));
    group.number<std::uint64_t>("--seed", 0, max_seed, "Seed the match (default: random)", into(match.seed));
    group.text("--record", "DIR", "Save the match's replay here", path_into(match.record));
    for (const char* flag : {"--bots", "--seed", "--record"}) app.get_option(flag)->needs(offline);
    offline->excludes("--connect");
}

void declare_running(OptionGroup group, ClientCommand& command) {
    SessionOptions& session = command.connect.session;
    group.text("--replay", "FILE", "Watch a replay", path_into(command.replay));
    group.flag("--headless", "Open no window", command.headless);
    group.number<std::uint64_t>("--bot", 0, max_seed, "Let a bot with this seed play", into(session.bot));
    group.number<Tick>("--inject-desync", 1, max_tick, "Corrupt the state on this tick, to rehearse a desync",
                       into(session.inject_desync));
    group.number<int>("--fps", 0, max_frame_rate, "Frames a second, or 0 for no cap (default: the display's)",
                      [&command](int rate) { command.frame_rate = rate > 0 ? rate : WindowOptions::uncapped; });
    group.flag("--json", "Write events to standard output, and exit as soon as the match ends", command.json);
}

}  // namespace

void declare_client_options(CLI::App& app, ClientCommand& command) {
    SessionOptions& session = command.connect.session;
    session.name.clear();
    session.password = environment_variable("INSTEP_PASSWORD").value_or("");
    session.ticket = environment_variable("INSTEP_TICKET").value_or("");

    declare_joining(app, {app, "Joining"}, command.connect);
    declare_offline(app, {app, "Offline"}, command);
    declare_running({app, "Running"}, command);
    app.get_option("--bot")->excludes("--spectate");
    for (const char* flag :
         {"--connect", "--offline", "--headless", "--bot", "--spectate", "--inject-desync", "--ticks"}) {
        app.get_option("--replay")->excludes(flag);
    }

    app.callback([&app, &command, &session] {
        if (session.bot && session.name.empty()) session.name = "bot " + std::to_string(*session.bot);
        if (command.offline && session.spectate && command.offline_match.bots == 0) {
            throw Error{"--offline with --spectate needs --bots, or there is nobody to watch"};
        }
        if (command.offline) command.offline_match.settings = std::exchange(session.settings, {});
        command.asks_where = app.count("--connect") == 0 && !command.offline && !command.json;
    });
}

}  // namespace instep
