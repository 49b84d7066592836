#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>

#include "strand.hpp"
#include "tcp.hpp"

namespace instep {

/// Naming the executor's type spares each operation the cost of asio's polymorphic one.
using Socket = asio::ip::tcp::socket::rebind_executor<asio::io_context::executor_type>::other;
using DatagramSocket = asio::ip::udp::socket::rebind_executor<asio::io_context::executor_type>::other;

/// An IPv4 peer of a dual-stack socket is given as IPv4.
template <class Endpoint>
[[nodiscard]] Address address_of(const Endpoint& endpoint) {
    asio::ip::address host = endpoint.address();
    if (host.is_v6() && host.to_v6().is_v4_mapped()) host = make_address_v4(asio::ip::v4_mapped, host.to_v6());
    return {.host = host.to_string(), .port = endpoint.port()};
}

/// Takes over a socket that has just connected.
[[nodiscard]] TcpConnection make_connection(const Strand& strand, Socket socket);

}  // namespace instep
