#include "peer.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/crypto.hpp"
#include "protocol/job.hpp"
#include "protocol/messages.hpp"

namespace instep {
namespace {

using namespace std::chrono_literals;

/// After the last turn, how long a client that has lost its connection may take to come back for it.
constexpr Duration final_reclaim_limit = 2s;
/// Four times the longest gap between an honest client's pulses.
constexpr Duration min_silence = 4 * longest_pulse_gap;
constexpr Duration help_report_interval = 5s;
constexpr std::size_t max_reason_bytes = 1024;

/// Four times what an honest client sends, with room for all that queued up during the longest stall.
RateLimit message_rate_limit(int tick_rate) {
    const int per_second = 4 * std::max(tick_rate, default_tick_rate);
    return {5 * per_second, Duration{1s} / per_second};
}

}  // namespace

Peer::Peer(const MatchContext& match, const ClientRecord& client, LocalTime now)
    : match_{match},
      info_{.seat = client.seat,
            .name = client.identity.name,
            .build = client.build,
            .connected = client.connected,
            .origin = client.origin,
            .id = client.identity.id,
            .number = client.number},
      ticket_data_{client.identity.data},
      secret_{client.secret},
      // A client that comes from an earlier run of the server must not take a new link for the one that it has.
      link_number_{static_cast<std::uint32_t>(match.sequencer.clock_id()) / 2},
      last_heard_{now},
      last_arrival_{now},
      messages_{message_rate_limit(match.sequencer.header().tick_rate)},
      repairs_{match, info_, now} {}

void Peer::note_in_journal() const {
    if (match_.journal == nullptr) return;
    match_.journal->add(ClientRecord{info_.number, info_.seat, Identity{info_.name, info_.id, ticket_data_},
                                     info_.build, info_.origin, secret_, info_.connected});
}

bool Peer::is_silent(LocalTime now) const {
    return info_.connected && now - last_arrival_ >= min_silence;
}

bool Peer::has_secret(const Secret& secret) const {
    return equal_in_constant_time(secret, secret_);
}

void Peer::attach(ConnectionId connection, const Admission& admission, LocalTime now) {
    const Hello& hello = admission.hello;
    if (!has_secret(hello.secret)) {
        if (downlink_) send_refusal({Reason::replaced, "this player has connected again from elsewhere"});
        close_link();
        secret_ = hello.secret;
        info_.build = hello.build;
    }
    if (!downlink_ || hello.link != link_number_) open_link(admission);
    if (datagrams_) datagrams_->set_proved_host(admission.datagram_host);
    admission.channel->write(Accept{link_number_, datagrams_.has_value()});
    downlink_->link().add_lane(connection, admission.channel, now);
    last_heard_ = last_arrival_ = last_progress_ = now;
    update_presence();
    note_in_journal();
}

void Peer::open_link(const Admission& admission) {
    close_link();
    const MatchHeader& header = match_.sequencer.header();
    Welcome welcome{.seat = info_.seat,
                    .seed = header.seed,
                    .tick_rate = header.tick_rate,
                    .delay_ticks = static_cast<std::uint32_t>(delay()),
                    .clock_id = match_.sequencer.clock_id()};
    if (info_.seat) {
        const InputQueue& inputs = match_.sequencer.seats().inputs(*info_.seat);
        welcome.inputs_consumed = inputs.consumed();
        welcome.inputs_received = inputs.consumed() + inputs.size();
    }
    ++link_number_;
    downlink_.emplace(match_.rules, match_.transport, welcome);
    if (!admission.datagram_host.empty()) {
        datagrams_.emplace(match_.datagrams, downlink_->link(), admission.channel->keys());
    }
    epoch_sent_.reset();
    needs_state_ = true;
}

void Peer::receive(ConnectionId connection, ByteView bytes, LocalTime arrived) {
    last_heard_ = std::max(last_heard_, arrived);
    try {
        if (!downlink_->link().receive(connection, bytes, last_heard_)) {
            match_.observer.on_refusal(
                info_, {Reason::bad_message, "a record was not authentic, so its connection was closed"});
        }
    } catch (const DecodeError& error) {
        return expel({Reason::bad_message, error.what()});
    }
    read_frames(arrived);
}

void Peer::receive_datagram(const Address& from, ByteView datagram, LocalTime arrived) {
    if (!datagrams_->receive(from, datagram, std::max(last_heard_, arrived))) return;
    last_heard_ = std::max(last_heard_, arrived);
    read_frames(arrived);
}

void Peer::read_frames(LocalTime arrived) {
    last_arrival_ = std::max(last_arrival_, arrived);
    try {
        while (downlink_) {
            const auto frame = downlink_->link().next_frame();
            if (!frame) break;
            handle(*frame, arrived);
        }
    } catch (const std::exception& error) {
        expel({Reason::bad_message, error.what()});
    }
}

void Peer::handle(const Frame& frame, LocalTime now) {
    if (frame.kind == FrameKind::chunk) return repairs_.on_chunk(frame.body, last_heard_);
    if (!messages_.try_spend(now)) return expel({Reason::flood, "too many messages"});
    if (frame.kind == FrameKind::control) return handle_message(decode_message(frame.body), last_heard_);
    handle_pulse(frame, now);
}

void Peer::handle_pulse(const Frame& frame, LocalTime now) {
    const ClientPulse pulse = downlink_->read_pulse(frame, match_.sequencer.schedule().server_time(now));
    info_.round_trip = pulse.round_trip;
    if (pulse.acknowledged > 0) last_progress_ = last_heard_;
    if (!pulse.update) return;
    if (!info_.seat) throw DecodeError{"a spectator sent an input"};
    if (!match_.sequencer.add_input(*info_.seat, *pulse.update, now)) {
        expel({Reason::flood, "too many inputs are waiting"});
    }
}

void Peer::handle_message(const Message& message, LocalTime now) {
    if (std::holds_alternative<Bye>(message)) return leave();
    if (const auto* transfer = std::get_if<Transfer>(&message)) return repairs_.on_transfer(*transfer);

    const auto* mismatch = std::get_if<Mismatch>(&message);
    if (mismatch == nullptr) throw DecodeError{"a message is of a type that only the server sends"};
    if (mismatch->tick < 1 || mismatch->tick > downlink_->last_tick_sent() || needs_state_) {
        throw DecodeError{"a mismatch is reported for a tick that the client cannot have simulated"};
    }
    last_mismatch_ = mismatch->tick;
    needs_state_ = repairs_.on_mismatch(mismatch->tick, now);
}

void Peer::closed(ConnectionId connection) {
    downlink_->link().remove_lane(connection);
    update_presence();
}

void Peer::excuse(Duration pause, LocalTime now) {
    last_heard_ = std::min(last_heard_ + pause, now);
    last_progress_ = std::min(last_progress_ + pause, now);
    repairs_.restart_patience(now);
    if (downlink_) downlink_->link().excuse(pause, now);
}

void Peer::advance(LocalTime now) {
    if (download_) repairs_.restart_patience(now);
    if (const auto refusal = repairs_.advance(downlink_ ? &downlink_->link() : nullptr, now)) expel(*refusal);
    const bool has_ended = match_.sequencer.has_ended();
    if (has_ended && now >= match_.sequencer.drain_deadline()) repairs_.hurry();
    if (is_gone_) return;

    const Duration silence = now - last_heard_;
    if (downlink_ && silence >= silence_limit) {
        if (info_.connected) drop({Reason::timed_out, "nothing arrived for 10 s"});
        close_link();
    }
    if (downlink_) downlink_->link().close_silent_lane(now);
    if (downlink_ && downlink_->link().last_helped() > next_help_report_) {
        next_help_report_ = now + help_report_interval;
        downlink_->link().send(LaneHelped{});
    }
    do_datagrams_flow_ = datagrams_ && datagrams_->is_flowing(now);
    update_presence();

    if (!info_.connected && silence >= (has_ended ? final_reclaim_limit : match_.options.reclaim_limit)) leave();
}

void Peer::flush(LocalTime now, bool must_send) {
    if (!downlink_) return;
    // A pause may last for days, and what a stopped client does not read would pile up.
    if (match_.sequencer.status().is_paused && is_silent(now - 1s)) must_send = false;
    if (match_.sequencer.schedule().epoch() != epoch_sent_) {
        epoch_sent_ = match_.sequencer.schedule().epoch();
        downlink_->link().send(*epoch_sent_);
    }
    if (needs_state_ && !download_) request_state(now);
    if (downlink_) send_turns(now, must_send);
    if (download_) send_state(now);
    if (downlink_) downlink_->link().flush();
    if (datagrams_) datagrams_->flush(now);
}

void Peer::request_state(LocalTime now) {
    const Tick last = match_.sequencer.last_visible_tick(delay(), now);
    // A delayed spectator waits until the state that this server started from is old enough.
    if (last < match_.sequencer.schedule().first_tick()) return;
    if (last < match_.sequencer.history().first_tick()) {
        return expel({Reason::busy, "this match's turns are too large for the server to keep the spectators' delay"});
    }
    download_ = match_.downloads.request(last_mismatch_, last, now);
    if (!download_) return;
    downlink_->restart(download_->tick);
    has_start_ = true;
    last_progress_ = now;
}

void Peer::send_state(LocalTime now) {
    if (download_->is_withdrawn || now - last_progress_ >= silence_limit) {
        return drop({Reason::slow_reader, "the client is too slow to download the state"});
    }
    if (!download_->job.is_done()) return;
    const auto& [state, load_error] = download_->job.get();
    if (load_error) return refuse_unloadable_state(*load_error, now);

    const std::size_t sent = downlink_->send_state(state, now);
    download_->bytes_sent = std::max(download_->bytes_sent, sent);
    if (sent < state->compressed.size()) return;
    download_.reset();
    needs_state_ = false;
}

void Peer::refuse_unloadable_state(const FieldError& error, LocalTime now) {
    if (match_.desync_quota.take_load_error(now)) {
        repairs_.announce(load_error_finding(match_, info_, download_->tick, error));
    }
    expel({Reason::bad_state, std::string{"the game's state saves but does not load: "} + error.what()});
}

void Peer::send_turns(LocalTime now, bool must_send) {
    Sequencer& sequencer = match_.sequencer;
    const Tick until = sequencer.last_visible_tick(delay(), now);
    const std::uint64_t consumed = info_.seat ? sequencer.seats().inputs(*info_.seat).consumed() : 0;
    const std::size_t max_backlog = match_.options.max_queue_bytes;
    const ServerTime stamp = sequencer.schedule().server_time(now);
    const Tick before = downlink_->last_tick_sent();
    const bool keeps_up =
        !has_start_ || downlink_->send_turns(sequencer.history(), until, consumed, max_backlog, stamp);
    if (must_send && downlink_->last_tick_sent() == before) downlink_->send_pulse(stamp);
    if (!keeps_up || downlink_->backlog() > max_backlog) {
        return drop({Reason::slow_reader, "the client is not reading what the server sends"});
    }
    if (!sequencer.has_ended() || !has_start_ || downlink_->last_tick_sent() < until) return;
    const MatchStatus& status = sequencer.status();
    if (until == status.tick) {
        downlink_->send_end(status.ending.value(), status.result);
    } else if (sequencer.is_draining()) {
        downlink_->send_end({EndCause::shutdown}, std::nullopt);
    }
}

void Peer::expel(const Refusal& refusal) {
    if (is_gone_) return;
    send_refusal(refusal);
    leave();
}

void Peer::kick(const std::string& reason) {
    if (info_.seat && !is_gone_) match_.sequencer.seats().drop_inputs(*info_.seat);
    expel({Reason::kicked, reason.empty() ? "removed from the match" : reason.substr(0, max_reason_bytes)});
}

void Peer::send_refusal(const Refusal& refusal) {
    match_.observer.on_refusal(info_, refusal);
    if (!downlink_) return;
    downlink_->link().send(refusal);
    downlink_->link().flush();
}

void Peer::drop(const Refusal& refusal) {
    send_refusal(refusal);
    close_link();
    update_presence();
}

void Peer::close_link() {
    datagrams_.reset();
    downlink_.reset();
    download_.reset();
    has_start_ = false;
    repairs_.abandon_uploads();
}

void Peer::leave() {
    close_link();
    is_gone_ = true;
    info_.connected = false;
    if (info_.seat) match_.sequencer.seats().release(*info_.seat);
    if (match_.journal != nullptr) match_.journal->add(LeaveRecord{info_.number});
    match_.observer.on_leave(info_);
}

void Peer::update_presence() {
    const bool connected = downlink_ && (downlink_->link().lane_count() > 0 || do_datagrams_flow_);
    if (std::exchange(info_.connected, connected) == connected) return;
    if (info_.seat) match_.sequencer.seats().set_connected(*info_.seat, connected);
    note_in_journal();
    match_.observer.on_presence(info_);
}

}  // namespace instep
