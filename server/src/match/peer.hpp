#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "budget.hpp"
#include "feed.hpp"
#include "repairs.hpp"
#include "table.hpp"

namespace instep {

/// One client, from joining until it is gone for good. It outlives its link, as the link outlives its lanes.
class Peer {
public:
    /// `seat` is empty for a spectator. `table` and `transport` must outlive the peer.
    Peer(Table& table, Transport& transport, const Admission& admission, std::optional<Seat> seat);

    [[nodiscard]] const ClientInfo& info() const { return info_; }
    [[nodiscard]] bool has_secret(const Secret& secret) const;
    [[nodiscard]] bool has_id(const std::string& id) const { return !id.empty() && id == id_; }
    [[nodiscard]] bool is_gone() const { return is_gone_; }
    /// Gone, with no desync left to report.
    [[nodiscard]] bool is_done() const { return is_gone_ && repairs_.is_idle(); }

    /// Makes the connection a lane of the link that the hello names or, failing that, of a fresh one.
    /// A hello with another secret replaces the client that was here.
    void attach(ConnectionId connection, const Hello& hello, LocalTime now);
    void receive(ConnectionId connection, ByteView bytes, LocalTime now);
    void closed(ConnectionId connection);

    /// Enforces the time limits and reports desyncs.
    void advance(LocalTime now);
    /// `must_send` asks for a pulse if there is no turn to send.
    void flush(LocalTime now, bool must_send);

    /// Tells the client why, and gives up its seat.
    void expel(const Refusal& refusal);

    void prefetch() const;

private:
    void open_feed();
    void restart_feed();
    void handle(const Frame& frame, LocalTime now);
    void handle_pulse(const Frame& frame, LocalTime now);
    void handle_message(const Message& message, LocalTime now);
    [[nodiscard]] Tick delay() const { return info_.seat ? 0 : table_.spectator_delay; }

    /// Tells the client why, and ends its link. It may come back.
    void drop(const Refusal& refusal);
    void close_feed();
    void leave();
    void update_presence();

    Table& table_;
    Transport& transport_;
    ClientInfo info_;
    std::string id_;
    Secret secret_;

    std::optional<Feed> feed_;
    std::uint32_t link_number_ = 0;
    std::optional<ServerTime> epoch_sent_;
    LocalTime last_heard_;
    Budget messages_;
    Repairs repairs_;
    bool is_gone_ = false;
};

}  // namespace instep
