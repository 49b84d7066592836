#pragma once

#include <instep/server/server.hpp>

namespace instep {

/// Throws `Error` for a bad option.
void check_server_options(const Rules& rules, const ServerOptions& options);

/// The same, and lowers the limit on connections to what the system will give.
[[nodiscard]] ServerOptions fit_server_options(const Rules& rules, ServerOptions options, Log& log);

}  // namespace instep
