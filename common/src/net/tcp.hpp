#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <instep/common/transport.hpp>
#include <instep/sim/detail/bytes.hpp>

#include "event_loop.hpp"

namespace instep {

/// One TCP stream, with Nagle's algorithm off. It follows the rules of its Strand.
///
/// Destroying it closes it politely: what was sent still has up to `linger` to arrive, so a peer learns why it was
/// dropped.
class TcpConnection {
public:
    static constexpr Duration linger = std::chrono::seconds{2};

    struct Handlers {
        /// Any slice of the stream, valid during the call, and when its last byte arrived.
        std::function<void(ByteView bytes, LocalTime arrived)> on_bytes;
        /// The peer closed the stream, or it broke. Nothing follows.
        std::function<void(const std::string& reason)> on_closed;
        /// Optional. `unsent` has fallen back to zero.
        std::function<void()> on_drained;
    };

    /// Ends a connection from any thread, for when its strand is stuck. It does nothing once that has closed.
    class Breaker {
    public:
        struct Descriptor;
        explicit Breaker(std::weak_ptr<Descriptor> descriptor) : descriptor_{std::move(descriptor)} {}

        /// The peer sees the stream end, and the token of `hold_while_open` is let go.
        void shut_down() const;
        [[nodiscard]] bool is_spent() const { return descriptor_.expired(); }

    private:
        std::weak_ptr<Descriptor> descriptor_;
    };

    class State;
    TcpConnection() = default;
    explicit TcpConnection(std::shared_ptr<State> state) : state_{std::move(state)} {}
    TcpConnection(TcpConnection&&) noexcept = default;
    TcpConnection& operator=(TcpConnection&& other) noexcept;
    ~TcpConnection();

    /// False for one that is default-made, moved from or aborted. Such a one may only be assigned or destroyed.
    explicit operator bool() const { return state_ != nullptr; }

    /// Starts reading. Call it once, and once more after each `hand_over`.
    void start(Handlers handlers);

    /// For an owner that acts only on ticks: call it just before each. On Linux, a peer that has been sending
    /// something for every tick is then read here and wakes no thread in between. One that skips a tick is read as its
    /// bytes arrive again, so that each message keeps a time of its own. This alone may call the handlers from inside.
    void poll();

    /// Writes at once, in one system call, and queues whatever the kernel has no room for. The caller bounds `unsent`.
    void send(ByteView bytes);
    [[nodiscard]] std::size_t unsent() const;

    /// Keeps `token` alive for as long as the socket holds a descriptor, lingering included.
    void hold_while_open(std::shared_ptr<const void> token);

    /// Closes at once and frees the descriptor. What was sent may be lost.
    void abort();
    [[nodiscard]] Breaker breaker() const;

    /// Moves the connection to another strand, where `adopt` receives it. It must have been started, and
    /// have nothing `unsent`.
    void hand_over(const Strand& strand, std::function<void(TcpConnection)> adopt) &&;

    /// Numeric. An IPv4 peer of a dual-stack listener is given as IPv4.
    [[nodiscard]] const Address& peer() const;
    /// Read back from the socket.
    [[nodiscard]] bool has_no_delay() const;

private:
    std::shared_ptr<State> state_;
};

/// What limits should count as one peer: a numeric IPv4 address itself, or the /64 of an IPv6 one, since a household
/// has a whole /64 to pick from. ::1 stays as it is.
[[nodiscard]] std::string origin_of(const std::string& numeric_host);
/// The same for what a person has typed, which may be such a /64 already. Throws `Error` unless it is numeric.
[[nodiscard]] std::string checked_origin(const std::string& text);

/// Accepts connections on every address that a host name has. `[::]` takes IPv4 too.
class TcpListener {
public:
    struct Handlers {
        std::function<void(TcpConnection connection)> on_accept;
        /// Accepting failed, usually for lack of descriptors. It is tried again every 100 ms, and reported each time.
        std::function<void(const std::string& reason)> on_error;
    };

    /// Throws Error if the address is unknown or the port is taken. Port 0 picks a free one.
    TcpListener(const Strand& strand, const Address& address, Handlers handlers);
    ~TcpListener();
    TcpListener(const TcpListener&) = delete;
    TcpListener& operator=(const TcpListener&) = delete;

    [[nodiscard]] std::uint16_t port() const;
    /// Numeric.
    [[nodiscard]] std::vector<Address> addresses() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// What earlier connections have shown about a host's addresses. All of them are numeric.
struct DialOrder {
    /// Tried at once, without waiting for the name to be looked up.
    std::optional<Address> first;
    /// Tried after the host's other addresses, in this order.
    std::vector<Address> last;
    /// How long each attempt has to itself before the next one starts beside it.
    Duration head_start = std::chrono::milliseconds{250};
};

/// Makes one connection, racing the host's addresses as RFC 8305 describes. Destroying it gives up.
class TcpDialer {
public:
    /// Called once: with a connection, or with an empty one and a line such as "cannot connect to host:7777: ...".
    using Handler = std::function<void(TcpConnection connection, const std::string& failure)>;

    /// `timeout` covers the name look-up and every attempt.
    TcpDialer(const Strand& strand, const Address& address, Duration timeout, Handler on_done, DialOrder order = {});
    ~TcpDialer();
    TcpDialer(const TcpDialer&) = delete;
    TcpDialer& operator=(const TcpDialer&) = delete;

    /// The addresses that it has started an attempt on, in that order.
    [[nodiscard]] const std::vector<Address>& tried() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace instep
