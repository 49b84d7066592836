#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "dialer.hpp"
#include "lane_control.hpp"
#include "protocol/link.hpp"

namespace instep {

/// Why a session is over.
struct Ending {
    Status status = Status::disconnected;
    std::string message;
    std::optional<Reason> refusal;
    std::optional<EndCause> end_cause;
    std::optional<Bytes> result;
};

[[nodiscard]] Ending ending_for(const Refusal& refusal);

/// Keeps a link to the server alive: the first connection, an extra lane, and new ones after a drop.
/// Functions that give an `Ending` give one only if the session cannot go on.
class Connector final : private Transport {
public:
    Connector(const Rules& rules, const SessionOptions& options, SessionHost& host);
    ~Connector() override { close_all(); }

    /// Null until the first handshake is done.
    [[nodiscard]] Link* link() { return link_ ? &*link_ : nullptr; }
    /// Changes when the server starts the streams afresh.
    [[nodiscard]] std::uint32_t link_number() const { return link_number_; }
    [[nodiscard]] const Secret& secret() const { return dialer_.secret(); }
    /// The link has no lane, or has been quiet for too long.
    [[nodiscard]] bool is_lost() const { return lost_at_.has_value(); }
    void add_to(SessionStats& stats) const;

    void opened(ConnectionId connection, LocalTime now);
    /// Feeds the link or the handshake. Throws `DecodeError` for a lane that breaks the protocol.
    [[nodiscard]] std::optional<Ending> receive(ConnectionId connection, ByteView bytes, LocalTime now);
    void receive_datagram(ByteView datagram, LocalTime now);
    [[nodiscard]] std::optional<Ending> closed(ConnectionId connection, const std::string& cause, LocalTime now);

    /// `delays` is null until there are any.
    [[nodiscard]] std::optional<Ending> advance(const DelayMonitor* delays, Duration round_trip, LocalTime now);
    /// Repeats in a datagram what the link has just sent, if datagrams are in use.
    void flush_datagrams(LocalTime now);
    [[nodiscard]] LocalTime next_deadline() const;
    void close_all();

private:
    void adopt(ConnectionId connection, const Accepted& accepted, LocalTime now);
    [[nodiscard]] std::optional<Ending> on_refusal(ConnectionId connection, const Refusal& refusal, LocalTime now);
    [[nodiscard]] std::optional<Ending> on_failure(const std::string& cause, LocalTime now);
    void choose_extra_lane(const DelayMonitor& delays, Duration round_trip, LocalTime now);
    void dial_if_needed(Duration round_trip, LocalTime now);
    [[nodiscard]] bool do_datagrams_flow() const;
    [[nodiscard]] bool is_server_held_up() const;
    [[nodiscard]] bool may_dial(Duration pause, LocalTime now) const;

    std::size_t send(ConnectionId connection, ByteView bytes) override;
    void close(ConnectionId connection) override { host_.close(connection); }

    SessionHost& host_;
    Duration reconnect_limit_;
    bool may_open_extra_lane_;
    Dialer dialer_;
    std::optional<Link> link_;
    std::uint32_t link_number_ = 0;
    /// Set if both the server and the host carry datagrams.
    std::optional<DatagramLane> datagrams_;
    LaneControl extra_lane_;

    LocalTime checked_at_;
    std::optional<LocalTime> lost_at_;
    std::optional<LocalTime> failed_at_;
    /// Connections that opened and got no answer, since the server was last heard.
    int unanswered_ = 0;
    int refusals_of_no_match_ = 0;
    std::string last_failure_ = "the server went silent";
    std::uint64_t bytes_sent_ = 0;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace instep
