#include <instep/server/main.hpp>

#include <cstdio>

#include "command_line.hpp"
#include "os/new_file.hpp"
#include "os/program.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

/// At exit, how long the server waits for its output to be read.
constexpr Duration reader_patience = std::chrono::seconds{1};

int print_ticket(ServerCommand command) {
    const std::vector<std::string>& keys = command.server.lobby.ticket_keys;
    if (keys.empty()) throw Error{"there is no key to sign with: set INSTEP_TICKET_KEYS, or ticket-keys in --config"};
    command.ticket.expires =
        std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) + command.ticket_life;
    std::puts(issue_ticket(command.ticket, keys.front()).c_str());
    return exit_in_sync;
}

/// A result must not be lost because nobody read it, and must not keep the server from exiting either.
void save_unread(const std::vector<std::string>& lines, const std::filesystem::path& folder, Log& log) {
    if (lines.empty()) return;
    NewFile file{folder, "unread-results", ".txt"};
    for (const std::string& line : lines) file.write(bytes_of(line + '\n'));
    log.warning("nobody read these results, so they are in a file", {{"path", path_to_utf8(file.path())}});
}

int serve(const std::shared_ptr<const Rules>& rules, ServerCommand command, const AnyServerHooks& hooks) {
    command.server.handle_signals = true;
    if (const std::optional<std::string> port = nonempty_environment_variable("AGONES_SDK_HTTP_PORT")) {
        command.server.agones_port = parse_address("localhost:" + *port).port;
    }
    allow_many_sockets();
    Log log = hooks.log ? Log{command.log_level, hooks.log} : Log{command.log_level, command.log_format};
    EventWriter events{command.json};
    const std::filesystem::path folder = command.server.storage.reports;
    const int status = Server{rules, command.server, log, events, hooks}.run();
    save_unread(events.finish(reader_patience), folder, log);
    save_unread(log.finish(reader_patience), folder, log);
    return status;
}

}  // namespace

int server_main(int argc, char** argv, const std::function<std::shared_ptr<const Rules>()>& make,
                const AnyServerHooks& hooks) {
    std::shared_ptr<const Rules> rules;
    ServerCommand command;
    const auto declare = [&](CLI::App& app) {
        rules = make();
        declare_server_options(app, *rules, command);
    };
    return run_program(argc, argv, "Hosts matches in deterministic lockstep.", declare, [&] {
        if (command.issue) return print_ticket(command);
        if (!command.admin_call.method.empty()) return run_admin_command(command.server.admin, command.admin_call);
        if (!command.check_config) return serve(rules, command, hooks);
        std::fputs("The configuration is valid.\n", stderr);
        return exit_in_sync;
    });
}

}  // namespace instep
