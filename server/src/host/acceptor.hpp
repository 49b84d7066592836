#pragma once

#include <functional>
#include <memory>
#include <unordered_map>
#include <variant>

#include <instep/server/lobby.hpp>

#include "handshake_queue.hpp"
#include "hosted_match.hpp"
#include "net/tcp.hpp"
#include "services.hpp"

namespace instep {

/// Accepts connections, takes them through the Lobby, and hands each to its match. Use it on its strand.
class Acceptor final : LobbyHost {
public:
    /// Finds or makes the match that a client asks for, or says why not.
    using Directory = std::function<std::variant<std::shared_ptr<HostedMatch>, Refusal>(const Admission&)>;

    /// How many connections past the limits may stay open for a moment, so that their refusal arrives.
    static constexpr long max_lingering = 16;

    Acceptor(const Strand& strand, Services& services, Directory directory);
    Acceptor(const Acceptor&) = delete;
    Acceptor& operator=(const Acceptor&) = delete;
    ~Acceptor() override { services_.datagrams.close(); }

    [[nodiscard]] std::uint16_t port() const { return listener_.port(); }
    /// After a restart every player reconnects at once, and the matches wait for them.
    void expect_crowd() { queue_.lift_limit_until(local_now() + std::chrono::seconds{3}); }

private:
    void accept(TcpConnection connection);
    void report(const TcpConnection& connection, const Refusal& refusal);

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void admit(ConnectionId connection, Admission admission, ByteView rest) override;
    void on_refusal(ConnectionId connection, const Refusal& refusal) override;
    [[nodiscard]] DescribedValue described_content() const override { return services_.rules->described_content(); }
    [[nodiscard]] bool has_content_per_match() const override { return services_.hooks().load_content != nullptr; }

    Services& services_;
    Directory directory_;
    Lobby lobby_;
    HandshakeQueue queue_;
    Timer timer_;
    std::unordered_map<ConnectionId, TcpConnection> handshaking_;
    ConnectionId last_id_ = 0;
    /// Each of those connections holds a copy.
    std::shared_ptr<const void> lingering_ = std::make_shared<bool>();
    TcpListener listener_;
};

}  // namespace instep
