#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <instep/common/link.hpp>
#include <instep/common/tick_messages.hpp>
#include <instep/common/transfer.hpp>

#include "history.hpp"
#include "snapshot_window.hpp"

namespace instep {

/// The server's end of one link: where the client stands in the history, and the pulses that go both ways.
class Feed {
public:
    /// Sends `welcome`.
    Feed(const Rules& rules, Transport& transport, const Welcome& welcome);

    [[nodiscard]] Link& link() { return link_; }
    [[nodiscard]] const Link& link() const { return link_; }
    [[nodiscard]] Tick last_tick_sent() const { return last_tick_sent_; }

    /// Notes the pulse's arrival and acknowledgement. An input in the result is whole, checked, and valid until the
    /// next call. Throws `DecodeError`.
    [[nodiscard]] ClientPulse read_pulse(const Frame& frame, ServerTime arrived);

    /// Sends a state, and from then on the turns after it.
    void restart(StartingPoint start);
    [[nodiscard]] bool is_sending_state() const { return state_.has_value(); }

    /// Sends some of the turns up to `until`; with none to send, a pulse if `must_send`. `consumed` is the seat's
    /// total as of `until`. False if the client is so far behind that its next turn is no longer held.
    [[nodiscard]] bool send_turns(const History& history, Tick until, std::uint64_t consumed, ServerTime now,
                                  bool must_send);
    /// Sends `End`, once.
    void send_end(const std::string& text);
    /// Adds as much of the state as fits, and writes.
    void flush();

    /// Unacknowledged bytes, less what a snapshot is allowed.
    [[nodiscard]] std::uint64_t backlog() const;

    void prefetch() const {
        link_.prefetch();
        down_.prefetch();
        prefetch_at(pulse_.arrivals.data(), unreported_arrivals_.spare(), last_input_.data());
    }

private:
    void send_pulse(ServerTime now, std::optional<TurnUpdate> update);

    const Rules& rules_;
    Link link_;
    ServerPulseCodec down_;
    ClientPulseCodec up_;
    ServerPulse pulse_;
    Ring<ServerTime> unreported_arrivals_;
    Bytes last_input_;
    Bytes guess_;

    Tick last_tick_sent_ = 0;
    std::uint64_t consumed_reported_;
    std::optional<StateSender> state_;
    SnapshotWindow window_;
    /// The stream's length after the last chunk.
    std::uint64_t state_end_ = 0;
    bool has_ended_ = false;
};

}  // namespace instep
