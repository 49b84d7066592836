#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <instep/client/connect.hpp>
#include <instep/sim/detail/settings.hpp>

#include "os/program.hpp"

namespace instep {

/// A match that the client hosts for itself.
struct OfflineMatch {
    std::size_t bots = 0;
    std::optional<std::uint64_t> seed;
    std::vector<Setting> settings;
    std::filesystem::path record;
};

/// What the command line asks of the client.
struct ClientCommand {
    ConnectOptions connect;
    bool offline = false;
    OfflineMatch offline_match;
    std::filesystem::path replay;
    bool headless = false;
    bool json = false;
    std::optional<int> frame_rate;
    /// Nothing says where to play, so the start dialog asks.
    bool asks_where = false;
};

/// Parsing fills `command`, which must outlive `app`.
void declare_client_options(CLI::App& app, ClientCommand& command);

}  // namespace instep
