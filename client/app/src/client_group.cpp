#include "client_group.hpp"

#include <utility>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

ServerOptions server_options(const Rules& rules, const ClientCommand& command) {
    const OfflineMatch& match = command.offline_match;
    ServerOptions options = LocalServer::default_options();
    options.seed = match.seed;
    options.match.settings = make_settings(rules, match.settings);
    options.match.players = std::max<std::size_t>(1, match.bots + (command.connect.session.spectate ? 0 : 1));
    if (options.match.players > rules.max_players()) {
        throw Error{"--bots: this game seats at most " + std::to_string(rules.max_players())};
    }
    options.storage.replays = match.record;
    return options;
}

}  // namespace

ClientGroup::ClientGroup(const std::shared_ptr<const Rules>& rules, const ClientCommand& command, Reporter& reporter) {
    ConnectOptions options = command.connect;
    if (command.offline) {
        options.address = server_.emplace(rules, server_options(*rules, command)).address();
        options.seat_folder.clear();       // The server would not outlive a crash.
        options.session.password.clear();  // Nor could it prove these, which are for another server.
        options.session.ticket.clear();
    }
    options.listener = reporter.listener(options.session.match);
    client_.emplace(rules, options);

    for (std::size_t bot = 1; command.offline && bot <= command.offline_match.bots; ++bot) {
        SessionOptions session{.match = options.session.match, .name = "bot " + std::to_string(bot), .bot = bot};
        bots_.emplace_back(
            rules, ConnectOptions{.address = options.address, .session = std::move(session), .seat_folder = {}});
    }
}

}  // namespace instep
