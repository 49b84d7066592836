#pragma once

#include <string>

#include <instep/server/server.hpp>

#include "os/program.hpp"

/// `instep-server admin`, which calls another process's admin API.
namespace instep {

struct AdminCall {
    /// Empty unless the command was given.
    std::string method;
    std::string path;
    Fields arguments;
};

/// `call` is filled in when `app` parses, and must live until then.
void declare_admin_command(CLI::App& app, AdminCall& call);

/// Prints the reply's JSON, and gives the exit status. Throws `Error` if the server refuses or does not answer.
int run_admin_command(const AdminOptions& options, const AdminCall& call);

}  // namespace instep
