#include "peer.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <instep/common/crypto.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// An input for a later tick than this is taken for that one, so that it cannot hold up a leave for ever.
constexpr Tick max_seconds_ahead = 5;
/// After the last turn, how long a client that has lost its connection may take to come back for it.
constexpr Duration final_reclaim_limit = 2s;

/// Four times what an honest client sends, with room for all that queued up during the longest stall.
Budget message_budget(int tick_rate) {
    const int per_second = 4 * std::max(tick_rate, default_tick_rate);
    return {5 * per_second, Duration{1s} / per_second};
}

}  // namespace

Peer::Peer(Table& table, Transport& transport, const Admission& admission, std::optional<Seat> seat)
    : table_{table},
      transport_{transport},
      info_{.seat = seat, .name = admission.identity.name, .build = admission.hello.build},
      id_{admission.identity.id},
      secret_{admission.hello.secret},
      messages_{message_budget(table.header.tick_rate)},
      repairs_{table} {}

bool Peer::has_secret(const Secret& secret) const {
    return equal_in_constant_time(secret, secret_);
}

void Peer::attach(ConnectionId connection, const Hello& hello, LocalTime now) {
    if (!has_secret(hello.secret)) {
        if (feed_) drop({Reason::replaced, "this player has connected again from elsewhere"});
        secret_ = hello.secret;
        info_.build = hello.build;
    }
    if (!feed_ || hello.link != link_number_) open_feed();
    feed_->link().add_lane(connection, frame_message(Accept{link_number_}), now);
    last_heard_ = now;
    update_presence();
}

void Peer::open_feed() {
    close_feed();
    Welcome welcome{.seat = info_.seat,
                    .seed = table_.header.seed,
                    .tick_rate = table_.header.tick_rate,
                    .delay_ticks = static_cast<std::uint32_t>(delay())};
    if (info_.seat) {
        const InputQueue& inputs = table_.seats.inputs(*info_.seat);
        welcome.inputs_consumed = inputs.consumed();
        welcome.inputs_received = inputs.consumed() + inputs.size();
    }
    ++link_number_;
    feed_.emplace(table_.rules, transport_, welcome);
    epoch_sent_.reset();
    restart_feed();
}

void Peer::restart_feed() {
    History& history = table_.history;
    feed_->restart(delay() > 0 ? history.delayed_start(table_.host) : history.recent_start(table_.host));
}

void Peer::receive(ConnectionId connection, ByteView bytes, LocalTime now) {
    last_heard_ = now;
    try {
        feed_->link().receive(connection, bytes, now);
        while (feed_) {
            const auto frame = feed_->link().next_frame();
            if (!frame) break;
            handle(*frame, now);
        }
    } catch (const std::exception& error) {
        expel({Reason::bad_message, error.what()});
    }
}

void Peer::handle(const Frame& frame, LocalTime now) {
    if (frame.kind == FrameKind::chunk) return repairs_.on_chunk(frame.body);
    if (!messages_.try_spend(now)) return expel({Reason::flood, "too many messages"});
    if (frame.kind == FrameKind::control) return handle_message(decode_message(frame.body), now);
    handle_pulse(frame, now);
}

void Peer::handle_pulse(const Frame& frame, LocalTime now) {
    const ClientPulse pulse = feed_->read_pulse(frame, table_.server_time(now));
    info_.round_trip = pulse.round_trip;
    if (!pulse.update) return;
    if (!info_.seat) throw DecodeError{"a spectator sent an input"};
    if (table_.has_ended()) return;

    MatchStatus& status = table_.status;
    const Tick tick = std::min(pulse.update->tick, status.tick + max_seconds_ahead * table_.header.tick_rate);
    if (!table_.seats.add_input(*info_.seat, tick, pulse.update->input, now)) {
        return expel({Reason::flood, "too many inputs are waiting"});
    }
    ++status.inputs;
    if (tick <= status.tick) ++status.late_inputs;
}

void Peer::handle_message(const Message& message, LocalTime now) {
    if (std::holds_alternative<Bye>(message)) return leave();
    if (const auto* transfer = std::get_if<Transfer>(&message)) return repairs_.on_transfer(*transfer);

    const auto* mismatch = std::get_if<Mismatch>(&message);
    if (mismatch == nullptr) throw DecodeError{"a message is of a type that only a handshake or the server sends"};
    if (mismatch->tick < 1 || mismatch->tick > feed_->last_tick_sent() || feed_->is_sending_state()) {
        throw DecodeError{"a mismatch is reported for a tick that the client cannot have simulated"};
    }
    if (repairs_.on_mismatch(info_, mismatch->tick, now)) restart_feed();
}

void Peer::closed(ConnectionId connection) {
    feed_->link().remove_lane(connection);
    update_presence();
}

void Peer::advance(LocalTime now) {
    if (const auto refusal = repairs_.report(feed_ ? &*feed_ : nullptr)) expel(*refusal);
    if (is_gone_) return;

    const Duration silence = now - last_heard_;
    if (feed_ && silence >= silence_limit) {
        if (info_.connected) drop({Reason::timed_out, "nothing arrived for 10 s"});
        close_feed();
    }
    if (feed_) feed_->link().close_silent_lanes(now);
    update_presence();

    const Duration reclaim_limit = table_.has_ended() ? final_reclaim_limit : table_.options.reclaim_limit;
    if (!info_.connected && silence >= reclaim_limit) leave();
}

void Peer::flush(LocalTime now, bool must_send) {
    if (!feed_) return;
    if (table_.epoch != epoch_sent_) {
        epoch_sent_ = table_.epoch;
        feed_->link().send(Epoch{static_cast<std::uint64_t>(epoch_sent_.value().time_since_epoch().count())});
    }

    // After the last turn, the clock goes on releasing turns to delayed spectators.
    const Tick last = table_.status.tick;
    const Tick present =
        table_.has_ended() ? std::max(last, due_tick(table_.match_time(now), table_.header.tick_rate)) : last;
    const Tick until = std::min(last, present - delay());
    const std::uint64_t consumed = info_.seat ? table_.seats.inputs(*info_.seat).consumed() : 0;
    const bool keeps_up = feed_->send_turns(table_.history, until, consumed, table_.server_time(now), must_send);
    if (table_.has_ended() && feed_->last_tick_sent() == last) feed_->send_end(table_.status.ending);
    feed_->flush();

    if (!keeps_up || feed_->backlog() > table_.options.max_queue_bytes) {
        drop({Reason::slow_reader, "the client is not reading what the server sends"});
        update_presence();
    }
}

void Peer::expel(const Refusal& refusal) {
    if (is_gone_) return;
    drop(refusal);
    leave();
}

void Peer::prefetch() const {
    if (!feed_) return;
    feed_->prefetch();
    if (info_.seat) table_.seats.inputs(*info_.seat).prefetch();
}

void Peer::drop(const Refusal& refusal) {
    table_.host.on_refusal(info_, refusal);
    if (feed_) {
        feed_->link().send(refusal);
        feed_->link().flush();
    }
    close_feed();
}

void Peer::close_feed() {
    feed_.reset();
    repairs_.abandon_upload();
}

void Peer::leave() {
    close_feed();
    is_gone_ = true;
    info_.connected = false;
    if (info_.seat) table_.seats.release(*info_.seat);
    table_.host.on_leave(info_);
}

void Peer::update_presence() {
    const bool connected = feed_ && feed_->link().lane_count() > 0;
    if (std::exchange(info_.connected, connected) == connected) return;
    if (info_.seat) table_.seats.set_connected(*info_.seat, connected);
    table_.host.on_presence(info_);
}

}  // namespace instep
