#pragma once

#include <string>
#include <vector>

#include <instep/server/server.hpp>
#include <instep/server/ticket.hpp>

#include "admin_command.hpp"
#include "config_file.hpp"

namespace instep {

/// Everything that instep-server can be told, by flags, the environment and the config file, in that order of rank.
struct ServerCommand {
    ServerOptions server;
    LogLevel log_level = LogLevel::info;
    LogFormat log_format = LogFormat::text;
    bool json = false;
    bool check_config = false;

    /// The `ticket` command was given, for this ticket.
    bool issue = false;
    Ticket ticket;
    std::chrono::seconds ticket_life = std::chrono::minutes{5};

    AdminCall admin_call;
    /// Loaded into `server.match.saved`.
    std::filesystem::path resume;
    std::optional<Tick> resume_tick;
};

/// Declares the options. Once `app` has parsed, `command` is filled in and checked. All three must live until then.
void declare_server_options(CLI::App& app, const Rules& rules, ServerCommand& command);

}  // namespace instep
