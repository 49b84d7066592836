#pragma once

#include <functional>
#include <memory>

#include <instep/common/transport.hpp>

#include "event_loop.hpp"

namespace instep {

/// One UDP socket. It follows the rules of its Strand. All addresses are numeric, and an IPv4 peer of a dual-stack
/// socket is given as IPv4.
class UdpSocket {
public:
    enum class Role : std::uint8_t {
        listen,  ///< At the address, for anyone.
        connect  ///< To the address, from a port of the system's choice.
    };

    /// The datagram is valid during the call.
    using Handler = std::function<void(const Address& from, ByteView datagram, LocalTime arrived)>;

    /// Throws `Error` if the port is taken, or there is no route.
    UdpSocket(const Strand& strand, Role role, const Address& address, Handler on_datagram);
    ~UdpSocket();
    UdpSocket(const UdpSocket&) = delete;
    UdpSocket& operator=(const UdpSocket&) = delete;

    /// For a connected socket. Neither call blocks: what the system has no room for is lost.
    void send(ByteView datagram) const;
    /// For a listening one, from any thread. False if it cannot reach that family of addresses.
    [[nodiscard]] bool send(const Address& to, ByteView datagram) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace instep
