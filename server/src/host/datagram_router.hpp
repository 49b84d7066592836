#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "net/udp.hpp"

namespace instep {

class HostedMatch;

/// The server's UDP sockets, which all its matches share. Any thread may use it, except as noted.
class DatagramRouter {
public:
    /// Throws `Error` if a port is taken. Call it before the loop runs.
    void open(const Strand& strand, const std::vector<Address>& addresses);
    /// Call it on that strand.
    void close();
    [[nodiscard]] bool is_open() const;

    /// Datagrams with this id go to `match`, and those with an unknown one nowhere.
    void add_route(DatagramId id, std::weak_ptr<HostedMatch> match);
    void remove_route(DatagramId id);

    void send(const Address& to, ByteView datagram) const;

private:
    void deliver(const Address& from, ByteView datagram, LocalTime arrived) const;
    [[nodiscard]] std::shared_ptr<HostedMatch> match_for(DatagramId id) const;

    mutable std::mutex mutex_;
    std::list<UdpSocket> sockets_;
    std::unordered_map<DatagramId, std::weak_ptr<HostedMatch>> routes_;
};

}  // namespace instep
