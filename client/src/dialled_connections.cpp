#include "dialled_connections.hpp"

#include <utility>

#include <instep/common/messages.hpp>

namespace instep {

DialledConnections::DialledConnections(Strand strand, Address server, Handlers handlers)
    : strand_{std::move(strand)}, server_{std::move(server)}, handlers_{std::move(handlers)} {}

void DialledConnections::open(ConnectionId connection) {
    const auto on_done = [this, connection](TcpConnection stream, const std::string& failure) {
        if (stream) {
            start(connection, std::move(stream));
        } else {
            reached_.reset();
            lose(connection, failure);
        }
    };
    connections_[connection].dialer =
        std::make_unique<TcpDialer>(strand_, reached_.value_or(server_), handshake_limit, on_done);
}

std::size_t DialledConnections::send(ConnectionId connection, ByteView bytes) {
    const auto found = connections_.find(connection);
    if (found == connections_.end()) return 0;
    TcpConnection& stream = found->second.stream;
    if (!stream || stream.unsent() > 0) return 0;
    stream.send(bytes);
    return bytes.size();
}

void DialledConnections::start(ConnectionId connection, TcpConnection stream) {
    reached_ = stream.peer();
    stream.start({
        .on_bytes = [this, connection](ByteView bytes, LocalTime now) { handlers_.on_bytes(connection, bytes, now); },
        .on_closed = [this, connection](const std::string& cause) { lose(connection, cause); },
        .on_drained = handlers_.on_room,
    });
    connections_[connection].stream = std::move(stream);
    handlers_.on_opened(connection);
}

void DialledConnections::lose(ConnectionId connection, const std::string& cause) {
    const auto closing = connections_.extract(connection);  // It may own `cause`, so it lives until this returns.
    handlers_.on_closed(connection, cause);
}

}  // namespace instep
