#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include <instep/common/log.hpp>
#include <instep/server/server.hpp>
#include <instep/sim/game_rules.hpp>

/// The entry header of `instep::offline`, whose one type is `LocalServer`.
namespace instep {

/// The dedicated server on a thread of this process, for playing alone or hosting friends. It is the same server behind
/// the same protocol, so a game needs no second code path. It logs nothing unless its hooks have a sink.
///
///     instep::LocalServer server{instep::make_rules<Pong>()};
///     auto client = instep::connect<Pong>({.address = server.address()});
///
/// Declare it before its client, which then leaves first. Destroying it ends its matches and closes their files.
class LocalServer {
public:
    /// For one machine: a free port of 127.0.0.1, and one thread. Change `listen` to invite others.
    [[nodiscard]] static ServerOptions default_options();

    /// It is listening when this returns. Throws `Error` for a bad option or a taken port.
    explicit LocalServer(const std::shared_ptr<const Rules>& rules, const ServerOptions& options = default_options(),
                         const AnyServerHooks& hooks = {});
    LocalServer(const LocalServer&) = delete;
    LocalServer& operator=(const LocalServer&) = delete;
    ~LocalServer();

    /// Where this machine reaches it, for `ConnectOptions::address`.
    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] std::uint16_t port() const { return server_.port(); }
    /// As `Server::match`.
    [[nodiscard]] std::optional<AnyMatchHandle> match(const std::string& name) const { return server_.match(name); }

private:
    Log log_;
    EventWriter events_{false};
    Server server_;
    std::string address_;
    std::future<int> running_;
};

}  // namespace instep
