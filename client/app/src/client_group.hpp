#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <instep/offline/local_server.hpp>

#include "command_line.hpp"
#include "reporter.hpp"

namespace instep {

/// The player's client and, for offline play, the server and bots that go with it.
class ClientGroup {
public:
    /// Starts connecting. Throws `Error` for a bad option.
    ClientGroup(const std::shared_ptr<const Rules>& rules, const ClientCommand& command, Reporter& reporter);

    [[nodiscard]] AnyClient& client() { return *client_; }

private:
    // In this order, so that the clients leave before their server stops.
    std::optional<LocalServer> server_;
    std::vector<AnyClient> bots_;
    std::optional<AnyClient> client_;
};

}  // namespace instep
