#include "acceptor.hpp"

#include "protocol/messages.hpp"

namespace instep {

Acceptor::Acceptor(const Strand& strand, Services& services, Directory directory)
    : services_{services},
      directory_{std::move(directory)},
      lobby_{services.rules->info().identity, services.options.lobby, *this},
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
                     }}} {}

void Acceptor::accept(TcpConnection connection) {
    const std::string origin = origin_of(connection.peer().host);
    auto permit = services_.connections.take(origin);
    if (const auto* refusal = std::get_if<Refusal>(&permit)) {
        report(connection, *refusal);
        connection.send(frame_message(*refusal));
        // Closing with the hello unread resets the stream, and Windows then drops the refusal. So a few may linger.
        if (lingering_.use_count() > max_lingering) return connection.abort();
        return connection.hold_while_open(lingering_);
    }
    connection.hold_while_open(std::get<ConnectionCount::Permit>(std::move(permit)));

    const ConnectionId id = ++last_id_;
    connection.start({.on_bytes = [this, id](ByteView bytes, LocalTime now) { lobby_.receive(id, bytes, now); },
                      .on_closed =
                          [this, id](const std::string& /*reason*/) {
                              lobby_.closed(id);
                              handshaking_.erase(id);
                          }});
    handshaking_.emplace(id, std::move(connection));
    lobby_.opened(id, origin, local_now());
    timer_.set(lobby_.next_deadline());
}

void Acceptor::admit(ConnectionId connection, Admission admission, ByteView rest) {
    TcpConnection admitted = std::move(handshaking_.extract(connection).mapped());
    const auto found = directory_(admission.hello);
    const auto* match = std::get_if<std::shared_ptr<HostedMatch>>(&found);
    const std::optional<Refusal> refusal = match != nullptr ? (*match)->refusal() : std::get<Refusal>(found);
    if (refusal) {
        report(admitted, *refusal);
        return admitted.send(frame_message(*refusal));
    }
    (*match)->welcome(std::move(admitted), {connection, std::move(admission), Bytes{rest.begin(), rest.end()}});
}

std::size_t Acceptor::send(ConnectionId connection, ByteView bytes) {
    handshaking_.at(connection).send(bytes);
    return bytes.size();
}

void Acceptor::close(ConnectionId connection) {
    handshaking_.erase(connection);
}

void Acceptor::on_refusal(ConnectionId connection, const Refusal& refusal) {
    report(handshaking_.at(connection), refusal);
}

void Acceptor::report(const TcpConnection& connection, const Refusal& refusal) {
    services_.report_refusal(refusal, {{"address", connection.peer().host}});
}

}  // namespace instep
