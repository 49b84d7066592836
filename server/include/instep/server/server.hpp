#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <instep/common/log.hpp>
#include <instep/common/transport.hpp>
#include <instep/server/detail/hooks.hpp>
#include <instep/server/lobby.hpp>
#include <instep/server/match.hpp>

namespace instep {

/// Past any of these a newcomer is told that the server is busy. Nobody who is playing is dropped to make room.
struct ServerLimits {
    static constexpr std::size_t default_per_address = 64;

    std::size_t matches = 256;
    /// A client on a lossy link holds two.
    std::size_t connections = 4096;
    /// An IPv6 /64 counts as one address. If empty: `default_per_address`, and no limit for this machine itself.
    std::optional<std::size_t> connections_per_address;
    /// No match is created while the server uses, or is about to use, more than this share of the cores that its
    /// threads can occupy.
    int load_percent = 90;
};

/// Where files go. An empty path means none are written.
struct StorageOptions {
    std::filesystem::path replays;
    std::filesystem::path reports;
    /// For the replays and reports in those folders together. An eighth is kept for reports. Nothing is ever deleted.
    std::uint64_t max_bytes = std::uint64_t{10} << 30U;
    /// Where matches are kept while they run, so that they go on after a crash or a restart.
    std::filesystem::path state;
    /// Where the operator's `save` writes.
    std::filesystem::path saves = "saves";
};

/// The operator's HTTP API.
struct AdminOptions {
    static constexpr std::size_t min_token_bytes = 16;

    /// Off if empty.
    std::optional<Address> listen;
    std::string token;
};

struct ServerOptions {
    Address listen = parse_address("127.0.0.1");
    /// Serves /metrics, /healthz and /matches, to anyone who can reach it.
    std::optional<Address> metrics;

    /// What every match starts from. The server sets its name, its seed and its start delay.
    MatchOptions match;
    /// Random for each match if empty.
    std::optional<std::uint64_t> seed;
    /// Host one match, and return when it is over.
    bool once = false;

    LobbyOptions lobby;
    ServerLimits limits;
    StorageOptions storage;

    /// Any of them runs any match, so a costly tick delays other matches only if every thread is in one.
    int threads = 2;
    /// How long a draining match may wait for the game's next break.
    Duration drain_limit = std::chrono::minutes{5};
    /// Drain on SIGTERM or Ctrl+C, and stop on a second one or when the Windows console closes. With a state folder,
    /// all but Ctrl+C suspend instead. A crash of the game is then also traced to its match.
    bool handle_signals = false;
    /// That of the Agones sidecar on this machine.
    std::optional<std::uint16_t> agones_port;
    /// A match fails if one of its steps takes this long.
    Duration step_limit = std::chrono::seconds{20};

    /// What a match's creator may ask for. Each is a setting's `name`, `name=a,b,c` or `name=1..5`.
    std::vector<std::string> allowed_settings;
    AdminOptions admin;
};

/// Hosts named matches over TCP. Each is created by its first player, and its name is free again when it ends.
class Server {
public:
    /// Starts listening. Throws `Error` for a bad option, a taken port or a folder that cannot be made.
    /// `log` and `events` must outlive the server. `hooks.log` is not used, since `log` decides where the log goes.
    Server(const std::shared_ptr<const Rules>& rules, const ServerOptions& options, Log& log, EventWriter& events,
           AnyServerHooks hooks = {});
    ~Server();

    [[nodiscard]] std::uint16_t port() const;

    /// Serves until drained. By then every file is closed. Call it once.
    /// Returns the exit status: `exit_desync` if any client was ever out of sync, or with `once`, `exit_failure` if the
    /// game failed.
    int run();

    /// From any thread. No new match starts, and each running one ends at its next break or after `drain_limit`.
    void drain();
    /// From any thread. Drains without waiting for a break.
    void stop();
    /// From any thread. Makes `run` return without ending the matches, which the next server with this state folder
    /// goes on with. With no state folder it is `stop`.
    void suspend();

    /// From any thread. The match of this name that has not ended, if there is one.
    [[nodiscard]] std::optional<AnyMatchHandle> match(const std::string& name) const;

private:
    class Core;
    std::shared_ptr<Core> core_;
};

}  // namespace instep
