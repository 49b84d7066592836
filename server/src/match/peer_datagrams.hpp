#pragma once

#include <string>
#include <utility>

#include <instep/server/match.hpp>

#include "protocol/datagram_lane.hpp"

namespace instep {

/// The server's end of one link's datagrams. It only answers: the client decides when they flow, and how large they
/// are.
class PeerDatagrams {
public:
    /// `transport` and `link` must outlive it.
    PeerDatagrams(DatagramTransport& transport, Link& link, const ChannelKeys& keys)
        : transport_{transport}, lane_{link, keys} {
        transport_.route_datagrams(id(), true);
    }
    PeerDatagrams(const PeerDatagrams&) = delete;
    PeerDatagrams& operator=(const PeerDatagrams&) = delete;
    ~PeerDatagrams() { transport_.route_datagrams(id(), false); }

    [[nodiscard]] DatagramId id() const { return lane_.id(); }
    [[nodiscard]] bool is_flowing(LocalTime now) const { return lane_.their_allowance(now) > 0; }

    /// That of the link's newest connection.
    void set_proved_host(std::string host) { proved_host_ = std::move(host); }

    /// The sender of a datagram can be forged, so only its port is believed, which a NAT may change at any time.
    bool receive(const Address& from, ByteView datagram, LocalTime now) {
        if (from.host != proved_host_ || !lane_.read(datagram, now)) return false;
        client_ = from;
        return true;
    }

    void flush(LocalTime now) {
        if (!is_flowing(now)) return;
        const ByteView datagram = lane_.write(lane_.their_allowance(now), now);
        if (!datagram.empty()) transport_.send_datagram(client_, datagram);
    }

private:
    DatagramTransport& transport_;
    DatagramLane lane_;
    std::string proved_host_;
    Address client_;
};

}  // namespace instep
