#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <instep/common/tcp.hpp>
#include <instep/common/transport.hpp>

namespace instep {

/// A client's TCP connections to one server, by id. It follows the rules of its Strand.
class DialledConnections final : public Transport {
public:
    struct Handlers {
        std::function<void(ConnectionId)> on_opened;
        std::function<void(ConnectionId, ByteView bytes, LocalTime now)> on_bytes;
        /// The connection ended or could not be made.
        std::function<void(ConnectionId, const std::string& cause)> on_closed;
        /// A connection that refused bytes has room again.
        std::function<void()> on_room;
    };

    DialledConnections(Strand strand, Address server, Handlers handlers);

    void open(ConnectionId connection);
    [[nodiscard]] std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override { connections_.erase(connection); }
    void close_all() { connections_.clear(); }

private:
    struct Connection {
        std::unique_ptr<TcpDialer> dialer;
        TcpConnection stream;
    };

    void start(ConnectionId connection, TcpConnection stream);
    void lose(ConnectionId connection, const std::string& cause);

    Strand strand_;
    Address server_;
    /// A name may stand for several servers, and only this one has our seat. Forgotten when it cannot be reached.
    std::optional<Address> reached_;
    Handlers handlers_;
    std::map<ConnectionId, Connection> connections_;
};

}  // namespace instep
