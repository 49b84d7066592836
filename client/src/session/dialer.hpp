#pragma once

#include <optional>

#include <instep/client/session.hpp>

#include "protocol/client_handshake.hpp"

namespace instep {

/// Makes one connection at a time and takes it through the handshake.
class Dialer {
public:
    /// Throws `Error` for a name or a ticket that cannot be sent.
    Dialer(const Rules& rules, const SessionOptions& options, SessionHost& host, Transport& transport);
    Dialer(const Dialer&) = delete;
    Dialer& operator=(const Dialer&) = delete;
    ~Dialer();

    [[nodiscard]] const Secret& secret() const { return hello_.secret; }
    [[nodiscard]] bool is_busy() const { return attempt_.has_value(); }
    [[nodiscard]] bool is_open() const { return attempt_ && attempt_->is_open; }
    [[nodiscard]] bool owns(ConnectionId connection) const { return attempt_ && attempt_->connection == connection; }
    /// When the attempt counts as failed.
    [[nodiscard]] LocalTime deadline() const { return attempt_ ? attempt_->deadline : never; }

    /// `link` is 0 to join. Connecting, and then each round trip of the handshake, may each take `patience`.
    void dial(std::uint32_t link, Duration patience, LocalTime now);
    /// The answer may take `extra_patience` longer.
    void opened(Duration extra_patience, LocalTime now);
    /// Throws `DecodeError` if the other end does not speak the protocol.
    [[nodiscard]] HandshakeOutcome receive(ByteView bytes, LocalTime now);
    /// Offers the transport what it did not take before.
    void flush();
    void hang_up();

private:
    struct Attempt {
        ConnectionId connection = 0;
        Duration patience{};
        LocalTime deadline;
        ClientHandshake handshake;
        bool is_open = false;
    };

    const Rules& rules_;
    SessionHost& host_;
    Transport& transport_;
    Hello hello_;
    Credentials credentials_;
    std::optional<Attempt> attempt_;
    ConnectionId last_connection_ = 0;
};

}  // namespace instep
