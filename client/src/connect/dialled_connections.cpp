#include "dialled_connections.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/handshake_messages.hpp"

namespace instep {

DialledConnections::DialledConnections(Strand strand, Address server, Handlers handlers)
    : strand_{std::move(strand)}, server_{std::move(server)}, handlers_{std::move(handlers)} {}

void DialledConnections::open(ConnectionId connection, Duration round_trip) {
    const auto on_done = [this, connection](TcpConnection stream, const std::string& failure) {
        stream ? start(connection, std::move(stream)) : lose(connection, failure);
    };
    order_.head_start = std::max(DialOrder{}.head_start, 2 * round_trip);
    connections_[connection].dialer = std::make_unique<TcpDialer>(strand_, server_, handshake_limit, on_done, order_);
}

void DialledConnections::on_accepted(ConnectionId connection) {
    Connection& accepted = connections_.at(connection);
    accepted.is_accepted = true;
    accepted_at_ = accepted.stream.peer();
    order_ = {.first = accepted_at_};
    datagrams_.reset();  // Either end may have a new address.
}

bool DialledConnections::is_at_another_address(ConnectionId connection) const {
    return accepted_at_ && connections_.at(connection).stream.peer() != *accepted_at_;
}

void DialledConnections::close(ConnectionId connection) {
    if (const auto closing = connections_.extract(connection)) note_failure(closing.mapped());
}

void DialledConnections::close_all() {
    connections_.clear();
    datagrams_.reset();
}

void DialledConnections::send_datagram(ByteView datagram) {
    const auto on_datagram = [this](const Address& /*from*/, ByteView bytes, LocalTime now) {
        handlers_.on_datagram(bytes, now);
    };
    try {
        if (!datagrams_) datagrams_.emplace(strand_, UdpSocket::Role::connect, accepted_at_.value(), on_datagram);
    } catch (const Error&) {
        return;  // To the session, this is a network that blocks UDP.
    }
    datagrams_->send(datagram);
}

/// What was tried in vain goes to the back, so that every address gets its turn however soon the session gives up.
void DialledConnections::note_failure(const Connection& connection) {
    if (connection.is_accepted) return;
    for (const Address& address : connection.dialer->tried()) {
        std::erase(order_.last, address);
        order_.last.push_back(address);
    }
    // An address that connects and then fails would win every race. So it sits out the start of the next one.
    const bool has_connected = connection.stream && connection.stream.peer() == accepted_at_;
    order_.first = has_connected ? std::nullopt : accepted_at_;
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
    note_failure(closing.mapped());
    handlers_.on_closed(connection, cause);
}

}  // namespace instep
