#pragma once

#include <optional>
#include <string>
#include <variant>

#include <instep/client/session.hpp>

#include "protocol/framing.hpp"
#include "protocol/messages.hpp"

namespace instep {

/// The handshake succeeded, and the connection is the caller's.
struct Accepted {
    ConnectionId connection = 0;
    std::uint32_t link = 0;
    /// The start of the lane's own bytes.
    Bytes leftover;
};

/// Empty while the handshake goes on.
using DialOutcome = std::optional<std::variant<Accepted, Refusal>>;

/// Makes one connection at a time and takes it through the handshake.
class Dialer {
public:
    /// Throws `Error` for a name or a ticket that cannot be sent.
    Dialer(const Rules& rules, const SessionOptions& options, SessionHost& host, Transport& transport);
    Dialer(const Dialer&) = delete;
    Dialer& operator=(const Dialer&) = delete;
    ~Dialer() { hang_up(); }

    [[nodiscard]] const Secret& secret() const { return hello_.secret; }
    [[nodiscard]] bool is_busy() const { return attempt_.has_value(); }
    [[nodiscard]] bool is_open() const { return attempt_ && attempt_->is_open; }
    [[nodiscard]] bool owns(ConnectionId connection) const { return attempt_ && attempt_->connection == connection; }
    /// When the attempt counts as failed.
    [[nodiscard]] LocalTime deadline() const { return attempt_ ? attempt_->deadline : never; }

    /// `link` is 0 to join. Connecting, and then the handshake, may each take `patience`.
    void dial(std::uint32_t link, Duration patience, LocalTime now);
    /// The answer may take `extra_patience` longer.
    void opened(Duration extra_patience, LocalTime now);
    /// Throws `DecodeError` if the other end does not speak the protocol.
    [[nodiscard]] DialOutcome receive(ByteView bytes);
    /// Offers the transport what it did not take before.
    void flush();
    void hang_up();

private:
    struct Attempt {
        ConnectionId connection = 0;
        Duration patience{};
        LocalTime deadline;
        FrameReader frames;
        Bytes unsent;
        bool is_open = false;
        int content_queries = 0;
    };

    void send(const Message& message);

    const Rules& rules_;
    SessionHost& host_;
    Transport& transport_;
    Hello hello_;
    std::string password_;
    std::optional<Attempt> attempt_;
    ConnectionId last_connection_ = 0;
};

}  // namespace instep
