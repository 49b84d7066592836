#pragma once

#include <asio/ip/tcp.hpp>

#include "strand.hpp"
#include "tcp.hpp"

namespace instep {

/// Naming the executor's type spares each operation the cost of asio's polymorphic one.
using Socket = asio::ip::tcp::socket::rebind_executor<asio::io_context::executor_type>::other;

/// Takes over a socket that has just connected.
[[nodiscard]] TcpConnection make_connection(const Strand& strand, Socket socket);

}  // namespace instep
