#pragma once

#include <cstddef>
#include <span>

#include <instep/common/detail/time.hpp>

#include "socket.hpp"

namespace instep {

/// Reads a non-blocking socket, and says when the bytes arrived. Linux stamps each packet, so there that time does not
/// depend on when they are read. Elsewhere it is the time of the read.
template <class AnySocket>
class Receiver {
public:
    struct Received {
        std::size_t size = 0;
        /// Of the last byte. It is never too early, which is what the clock estimate relies on.
        LocalTime arrived;
        asio::error_code error;
    };

    /// `socket` must outlive the receiver.
    explicit Receiver(AnySocket& socket);

    /// A datagram socket needs a `sender` to fill in.
    [[nodiscard]] Received receive(std::span<std::byte> buffer, asio::ip::udp::endpoint* sender = nullptr);

    /// Whether a few bytes stay unannounced, so that they wake no thread. Many bytes or the stream's end still do.
    /// It has no effect until the system has stamped a packet, since a late read would then make them seem late.
    void let_few_bytes_wait(bool wanted);
    [[nodiscard]] bool lets_few_bytes_wait() const { return few_bytes_wait_; }

private:
    AnySocket& socket_;
    LocalTime last_read_;
    /// The calendar's time less the local clock's, at the last read.
    Duration calendar_offset_{};
    bool has_seen_stamp_ = false;
    bool few_bytes_wait_ = false;
};

}  // namespace instep
