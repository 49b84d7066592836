#include "datagram_router.hpp"

#include <utility>

#include "hosted_match.hpp"

namespace instep {

void DatagramRouter::open(const Strand& strand, const std::vector<Address>& addresses) {
    std::list<UdpSocket> sockets;
    for (const Address& address : addresses) {
        sockets.emplace_back(
            strand, UdpSocket::Role::listen, address,
            [this](const Address& from, ByteView datagram, LocalTime arrived) { deliver(from, datagram, arrived); });
    }
    sockets_ = std::move(sockets);
}

void DatagramRouter::close() {
    const std::scoped_lock lock{mutex_};
    sockets_.clear();
}

bool DatagramRouter::is_open() const {
    const std::scoped_lock lock{mutex_};
    return !sockets_.empty();
}

void DatagramRouter::add_route(DatagramId id, std::weak_ptr<HostedMatch> match) {
    const std::scoped_lock lock{mutex_};
    routes_.emplace(id, std::move(match));
}

void DatagramRouter::remove_route(DatagramId id) {
    const std::scoped_lock lock{mutex_};
    routes_.erase(id);
}

void DatagramRouter::send(const Address& to, ByteView datagram) const {
    const std::scoped_lock lock{mutex_};
    for (const UdpSocket& socket : sockets_) {
        if (socket.send(to, datagram)) return;
    }
}

void DatagramRouter::deliver(const Address& from, ByteView datagram, LocalTime arrived) const {
    const std::optional<DatagramId> id = datagram_id(datagram);
    if (const auto match = id ? match_for(*id) : nullptr) match->post_datagram(from, datagram, arrived);
}

std::shared_ptr<HostedMatch> DatagramRouter::match_for(DatagramId id) const {
    const std::scoped_lock lock{mutex_};
    const auto route = routes_.find(id);
    return route == routes_.end() ? nullptr : route->second.lock();
}

}  // namespace instep
