#include "acceptor.hpp"

#include <instep/sim/error.hpp>

#include "protocol/handshake_messages.hpp"

namespace instep {

namespace {

LobbyOptions lobby_options(const Services& services) {
    LobbyOptions options = services.options.lobby;
    if (services.state) options.seat_key = services.state->seat_key();
    return options;
}

}  // namespace

Acceptor::Acceptor(const Strand& strand, Services& services, Directory directory)
    : services_{services},
      directory_{std::move(directory)},
      lobby_{services.rules->info().identity, lobby_options(services), *this},
      queue_{strand, [this](ConnectionId id, ByteView bytes) { lobby_.receive(id, bytes, local_now()); }},
      timer_{strand,
             [this] {
                 lobby_.advance(local_now());
                 timer_.set(lobby_.next_deadline());
             }},
      listener_{strand,
                services.options.listen,
                {.on_accept = [this](TcpConnection connection) { accept(std::move(connection)); },
                 .on_error =
                     [this](const std::string& reason) {
                         services_.faults.warning("cannot accept connections", {{"reason", reason}});
                     }}} {
    try {
        services.datagrams.open(strand, listener_.addresses());
    } catch (const Error& error) {
        services.log.warning("clients on lossy links will have only TCP", {{"reason", error.what()}});
    }
}

void Acceptor::accept(TcpConnection connection) {
    const std::string origin = origin_of(connection.peer().host);
    auto permit = services_.connections.take(origin);
    if (const auto* refusal = std::get_if<Refusal>(&permit)) {
        report(connection, *refusal);
        connection.send(frame_in_clear(*refusal));
        // Closing with the hello unread resets the stream, and Windows then drops the refusal. So a few may linger.
        if (lingering_.use_count() > max_lingering) return connection.abort();
        return connection.hold_while_open(lingering_);
    }
    connection.hold_while_open(std::get<ConnectionCount::Permit>(std::move(permit)));

    const ConnectionId id = ++last_id_;
    connection.start({.on_bytes = [this, id](ByteView bytes, LocalTime /*arrived*/) { queue_.add(id, bytes); },
                      .on_closed =
                          [this, id](const std::string& /*reason*/) {
                              lobby_.closed(id);
                              close(id);
                          }});
    handshaking_.emplace(id, std::move(connection));
    lobby_.opened(id, origin, local_now());
    timer_.set(lobby_.next_deadline());
}

void Acceptor::admit(ConnectionId connection, Admission admission, ByteView rest) {
    TcpConnection admitted = std::move(handshaking_.extract(connection).mapped());
    const auto found = directory_(admission);
    const auto* match = std::get_if<std::shared_ptr<HostedMatch>>(&found);
    const std::optional<Refusal> refusal = match != nullptr ? (*match)->refusal() : std::get<Refusal>(found);
    if (refusal) {
        report(admitted, *refusal);
        return admitted.send(admission.last_words(*refusal));
    }
    if (services_.datagrams.is_open()) admission.datagram_host = admitted.peer().host;
    (*match)->welcome(std::move(admitted), {connection, std::move(admission), Bytes{rest.begin(), rest.end()}});
}

std::size_t Acceptor::send(ConnectionId connection, ByteView bytes) {
    TcpConnection& stream = handshaking_.at(connection);
    stream.send(bytes);
    return stream.unsent() == 0 ? bytes.size() : 0;  // The lobby then gives up on a peer that reads nothing.
}

void Acceptor::close(ConnectionId connection) {
    queue_.forget(connection);
    handshaking_.erase(connection);
}

void Acceptor::on_refusal(ConnectionId connection, const Refusal& refusal) {
    report(handshaking_.at(connection), refusal);
}

void Acceptor::report(const TcpConnection& connection, const Refusal& refusal) {
    services_.report_refusal(refusal, {{"address", connection.peer().host}});
}

}  // namespace instep
