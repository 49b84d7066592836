#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "history.hpp"
#include "protocol/link.hpp"
#include "protocol/tick_messages.hpp"
#include "protocol/transfer.hpp"

namespace instep {

/// The server's end of one link: where the client stands in the history, and the pulses that go both ways.
class Downlink {
public:
    /// Sends `welcome`.
    Downlink(const Rules& rules, Transport& transport, const Welcome& welcome);

    [[nodiscard]] Link& link() { return link_; }
    [[nodiscard]] const Link& link() const { return link_; }
    [[nodiscard]] Tick last_tick_sent() const { return last_tick_sent_; }

    /// Notes the pulse's arrival and acknowledgement. An input in the result is whole, checked, and valid until the
    /// next call. Throws `DecodeError`.
    [[nodiscard]] ClientPulse read_pulse(const Frame& frame, ServerTime arrived);

    /// Announces the state of `tick`. The turns that follow are those after it.
    void restart(Tick tick);
    /// Adds as much of that state as fits, and returns how much of it is sent in all.
    std::size_t send_state(const std::shared_ptr<const PackedState>& state, LocalTime now);

    /// Sends some of the turns up to `until`. `consumed` is the seat's total as of `until`. A client who is
    /// catching up gets them only while its backlog is well within `max_backlog`. False if it is so far behind that its
    /// next turn is no longer held.
    [[nodiscard]] bool send_turns(const History& history, Tick until, std::uint64_t consumed, std::uint64_t max_backlog,
                                  ServerTime now);
    void send_pulse(ServerTime now, std::optional<TurnUpdate> update = {});
    /// Does nothing if the end has been sent since the last restart.
    void send_end(const MatchEnding& ending, const std::optional<Bytes>& result);

    /// Unacknowledged bytes, less those of a state or a result.
    [[nodiscard]] std::uint64_t backlog() const;

private:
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
    TransferWindow window_;
    /// The stream's length after the last chunk or the end. What comes before is no backlog.
    std::uint64_t excused_until_ = 0;
    bool has_sent_end_ = false;
};

}  // namespace instep
