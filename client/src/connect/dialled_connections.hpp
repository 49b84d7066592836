#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <instep/common/transport.hpp>

#include "net/tcp.hpp"
#include "net/udp.hpp"

namespace instep {

/// A client's TCP connections to one server, by id, and its UDP socket. It follows the rules of its Strand.
class DialledConnections final : public Transport {
public:
    struct Handlers {
        std::function<void(ConnectionId)> on_opened;
        std::function<void(ConnectionId, ByteView bytes, LocalTime now)> on_bytes;
        /// The connection ended or could not be made.
        std::function<void(ConnectionId, const std::string& cause)> on_closed;
        /// A connection that refused bytes has room again.
        std::function<void()> on_room;
        std::function<void(ByteView datagram, LocalTime now)> on_datagram;
    };

    DialledConnections(Strand strand, Address server, Handlers handlers);

    /// `round_trip` is that of earlier connections, or zero.
    void open(ConnectionId connection, Duration round_trip);
    void on_accepted(ConnectionId connection);
    /// Other than that of the last accepted connection.
    [[nodiscard]] bool is_at_another_address(ConnectionId connection) const;

    [[nodiscard]] std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override;
    void close_all();

    /// To the address of the last accepted connection. The first one opens the socket.
    void send_datagram(ByteView datagram);

private:
    struct Connection {
        std::unique_ptr<TcpDialer> dialer;
        TcpConnection stream;
        bool is_accepted = false;
    };

    void start(ConnectionId connection, TcpConnection stream);
    void lose(ConnectionId connection, const std::string& cause);
    void note_failure(const Connection& connection);

    Strand strand_;
    Address server_;
    /// A name may stand for several servers, and the one at this address has our seat.
    std::optional<Address> accepted_at_;
    DialOrder order_;
    Handlers handlers_;
    std::map<ConnectionId, Connection> connections_;
    std::optional<UdpSocket> datagrams_;
};

}  // namespace instep
