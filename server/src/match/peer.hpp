#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "downlink.hpp"
#include "match_context.hpp"
#include "peer_datagrams.hpp"
#include "protocol/messages.hpp"
#include "rate_limit.hpp"
#include "repairs.hpp"

namespace instep {

/// One client, from joining until it is gone for good. It outlives its link, as the link outlives its lanes.
class Peer {
public:
    /// `match` must outlive the peer.
    Peer(const MatchContext& match, const ClientRecord& client, LocalTime now);
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    [[nodiscard]] const ClientInfo& info() const { return info_; }
    [[nodiscard]] const Secret& secret() const { return secret_; }
    [[nodiscard]] bool has_secret(const Secret& secret) const;
    [[nodiscard]] bool has_id(const std::string& id) const { return !id.empty() && id == info_.id; }
    [[nodiscard]] bool has_datagram_id(DatagramId id) const { return datagrams_ && datagrams_->id() == id; }
    [[nodiscard]] LocalTime last_heard() const { return last_heard_; }
    /// Connected, and sending nothing.
    [[nodiscard]] bool is_silent(LocalTime now) const;
    [[nodiscard]] bool is_gone() const { return is_gone_; }
    /// Gone, with no desync left to report.
    [[nodiscard]] bool is_done() const { return is_gone_ && repairs_.is_idle(); }

    /// Makes the connection a lane of the link that the hello names or, failing that, of a fresh one.
    /// A hello with another secret replaces the client that was here.
    void attach(ConnectionId connection, const Admission& admission, LocalTime now);
    void receive(ConnectionId connection, ByteView bytes, LocalTime arrived);
    void receive_datagram(const Address& from, ByteView datagram, LocalTime arrived);
    void closed(ConnectionId connection);

    /// The server has just been held up or paused for this long, which is not the client's silence.
    void excuse(Duration pause, LocalTime now);
    /// Enforces the time limits and reports desyncs.
    void advance(LocalTime now);
    /// `must_send` asks for a pulse if there is no turn to send.
    void flush(LocalTime now, bool must_send);

    /// Tells the client why, and gives up its seat.
    void expel(const Refusal& refusal);
    /// The same, and none of its inputs counts any more.
    void kick(const std::string& reason);
    /// Gives up the seat without a word.
    void leave();

private:
    void open_link(const Admission& admission);
    void read_frames(LocalTime arrived);
    void handle(const Frame& frame, LocalTime now);
    void handle_pulse(const Frame& frame, LocalTime now);
    void handle_message(const Message& message, LocalTime now);
    [[nodiscard]] Tick delay() const { return info_.seat ? 0 : match_.sequencer.spectator_delay(); }

    /// Each of these may end the link.
    void request_state(LocalTime now);
    void send_state(LocalTime now);
    void refuse_unloadable_state(const FieldError& error, LocalTime now);
    void send_turns(LocalTime now, bool must_send);

    void send_refusal(const Refusal& refusal);
    /// Tells the client why, and ends its link. It may come back.
    void drop(const Refusal& refusal);
    void close_link();
    void update_presence();
    void note_in_journal() const;

    const MatchContext& match_;
    ClientInfo info_;
    std::string ticket_data_;
    Secret secret_;

    std::optional<Downlink> downlink_;
    std::optional<PeerDatagrams> datagrams_;
    /// As of the last `advance`. While they do, the client is present even with no connection.
    bool do_datagrams_flow_ = false;
    /// Help from an extra lane is reported to the client if it comes after this.
    LocalTime next_help_report_ = LocalTime::min();
    std::uint32_t link_number_;
    std::optional<Epoch> epoch_sent_;
    /// From an earlier state than this, the client would play its faulty tick again.
    Tick last_mismatch_ = 0;
    /// True until the client has been sent all of a state.
    bool needs_state_ = false;
    std::shared_ptr<Download> download_;
    /// Whether any state has been announced on this link, so that turns can follow.
    bool has_start_ = false;

    LocalTime last_heard_;
    /// The same, with no time excused.
    LocalTime last_arrival_;
    /// When the client last took in some of a download.
    LocalTime last_progress_;
    RateLimit messages_;
    Repairs repairs_;
    bool is_gone_ = false;
};

}  // namespace instep
