#include "front_door.hpp"

namespace instep {

FrontDoor::FrontDoor(const Strand& strand, Services& services, Directory directory)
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

void FrontDoor::accept(TcpConnection connection) {
    const std::string origin = origin_of(connection.peer().host);
    ConnectionCount::Permit permit;
    try {
        permit = services_.connections.take(origin);
    } catch (const Refusal& refusal) {
        report(connection, refusal);
        connection.send(frame_message(refusal));
        connection.abort();  // Lingering would let a flood hold descriptors beyond the limit.
        return;
    }
    connection.hold_while_open(std::move(permit));

    const ConnectionId id = ++last_id_;
    connection.start({.on_bytes = [this, id](ByteView bytes, LocalTime now) { lobby_.receive(id, bytes, now); },
                      .on_closed =
                          [this, id](const std::string& /*reason*/) {
                              lobby_.closed(id);
                              guests_.erase(id);
                          }});
    guests_.emplace(id, std::move(connection));
    lobby_.opened(id, origin, local_now());
    timer_.set(lobby_.next_deadline());
}

void FrontDoor::admit(ConnectionId connection, Admission admission, ByteView rest) {
    TcpConnection guest = std::move(guests_.extract(connection).mapped());
    try {
        const std::shared_ptr<HostedMatch> match = directory_(admission.hello);
        match->welcome(std::move(guest), {connection, std::move(admission), Bytes{rest.begin(), rest.end()}});
    } catch (const Refusal& refusal) {
        report(guest, refusal);
        guest.send(frame_message(refusal));
    }
}

std::size_t FrontDoor::send(ConnectionId connection, ByteView bytes) {
    guests_.at(connection).send(bytes);
    return bytes.size();
}

void FrontDoor::close(ConnectionId connection) {
    guests_.erase(connection);
}

void FrontDoor::on_refusal(ConnectionId connection, const Refusal& refusal) {
    report(guests_.at(connection), refusal);
}

void FrontDoor::report(const TcpConnection& connection, const Refusal& refusal) {
    services_.report_refusal(refusal, {{"address", connection.peer().host}});
}

}  // namespace instep
