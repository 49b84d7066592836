#include "match_client.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/messages.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

/// Between batches the host reads and sends, so that catching up does not starve the connection.
constexpr int max_steps_at_once = 4;
/// With more inputs than this unconfirmed the link is down, and submissions wait in the outbox instead.
constexpr std::size_t max_seconds_unconfirmed = 2;
constexpr std::size_t min_unconfirmed = 16;
constexpr std::size_t max_waiting_inputs = 1024;
/// While the link is down, the outbox takes half a second's worth of inputs, or this many. Each needs a tick of its
/// own, so more would keep the controls from answering when the match moves again.
constexpr int min_waiting_while_down = 8;
/// After a second with no input confirmed, repeated presses are refused once they would take this long to play out, or
/// this many ticks.
constexpr std::chrono::milliseconds max_repeats_while_down{800};
constexpr Tick min_repeats_while_down = 2;
/// Pulses stop once the server has been silent for this long, or they would reach it later as a flood.
constexpr std::chrono::seconds max_unanswered_pulsing{3};

}  // namespace

MatchClient::MatchClient(const Rules& rules, const SessionOptions& options, SessionHost& host)
    : rules_{rules},
      host_{host},
      prediction_window_{options.spectate ? 0 : options.prediction_window},
      outbox_{rules},
      confirmed_{rules, options.inject_desync} {
    if (options.prediction_window < 0) throw Error{"the prediction window cannot be negative"};
    if (options.bot) bot_.emplace(rules, *options.bot);
}

void MatchClient::attach(Link& link) {
    channel_.reset();
    link_ = &link;
}

void MatchClient::detach() {
    channel_.reset();
    link_ = nullptr;
    for (const Tick tick : std::exchange(unexplained_desyncs_, {})) {
        host_.on_desync({.tick = tick,
                         .seat = welcome_.value().seat,
                         .client_build = rules_.info().build,
                         .note = "the connection ended before the server could name the fields"});
    }
}

std::optional<Ending> MatchClient::read(LocalTime now, bool was_away) {
    while (const auto frame = link_->next_frame()) {
        if (frame->kind == FrameKind::control) {
            if (auto ending = read_message(decode_message(frame->body), now)) return ending;
        } else if (!channel_) {
            throw DecodeError{"the stream does not start with a welcome"};
        } else if (frame->kind == FrameKind::chunk) {
            confirmed_.on_chunk(frame->body);
        } else {
            read_pulse(*frame, now, was_away);
        }
    }
    return std::nullopt;
}

void MatchClient::read_pulse(const Frame& frame, LocalTime now, bool was_away) {
    channel_->down.read(frame, pulse_);
    link_->acknowledge(pulse_.acknowledged);
    timeline_->add_received(pulse_, now, was_away || !confirmed_.is_sound());
    if (pulse_.update) confirmed_.add_turn(*pulse_.update, channel_->consumed += pulse_.update->consumed);
}

std::optional<Ending> MatchClient::read_message(const Message& message, LocalTime now) {
    if (const auto* refusal = std::get_if<Refusal>(&message)) {
        // For these two the server keeps the seat and closes the connection, which starts a reconnect.
        if (refusal->reason == Reason::timed_out || refusal->reason == Reason::slow_reader) return std::nullopt;
        return ending_for(*refusal);
    }
    const auto* welcome = std::get_if<Welcome>(&message);
    if ((welcome == nullptr) == !channel_) throw DecodeError{"a link must have one welcome, at its start"};

    if (welcome != nullptr) {
        on_welcome(*welcome, now);
    } else if (const auto* epoch = std::get_if<Epoch>(&message)) {
        timeline_->set_epoch(*epoch);
        has_match_started_ = true;
        if (predictor_) predictor_->invalidate();
    } else if (const auto* restart = std::get_if<Restart>(&message)) {
        confirmed_.restart(restart->tick);
        channel_->ending.reset();  // It comes again, after the turns.
        channel_->result.clear();
    } else if (const auto* transfer = std::get_if<Transfer>(&message)) {
        confirmed_.on_transfer(*transfer);
    } else if (const auto* notice = std::get_if<DesyncNotice>(&message)) {
        if (channel_->awaited_notices > 0) --channel_->awaited_notices;
        if (std::erase(unexplained_desyncs_, notice->tick) > 0) host_.on_desync(*notice);
    } else if (const auto* part = std::get_if<ResultPart>(&message)) {
        if (channel_->result.size() > max_snapshot_bytes) throw DecodeError{"the result is larger than 256 MiB"};
        append(channel_->result, part->bytes);
    } else if (const auto* end = std::get_if<End>(&message)) {
        channel_->ending = *end;
    } else if (std::holds_alternative<LaneHelped>(message)) {
        link_->note_help(now);
    } else {
        throw DecodeError{"a message is of a type that only a client sends"};
    }
    return std::nullopt;
}

void MatchClient::on_welcome(const Welcome& welcome, LocalTime now) {
    const bool is_possible =
        welcome.tick_rate >= min_tick_rate && welcome.tick_rate <= max_tick_rate &&
        welcome.seat.value_or(0) < max_seats &&
        (!welcome_ || (welcome.seat == welcome_->seat && welcome.tick_rate == welcome_->tick_rate));
    if (!is_possible) throw DecodeError{"a welcome names an impossible seat or tick rate"};
    if (welcome_ && welcome_->clock_id != welcome.clock_id) on_server_restart(welcome);
    welcome_ = welcome;
    if (!welcome.seat) prediction_window_ = 0;
    if (!timeline_) timeline_.emplace(welcome, prediction_window_ == 0);
    timeline_->forget_sent();
    confirmed_.restart(std::nullopt);
    channel_.emplace(Channel{Uplink{rules_, *link_}, ServerPulseCodec{welcome.tick_rate}, welcome.inputs_consumed});
    if (predictor_) predictor_->invalidate();

    const InputQueue& sent = outbox_.sent();
    for (std::size_t index = outbox_.resume(welcome); index < sent.size(); ++index) {
        channel_->up.send_input(round_trip(), sent[index].tick, sent[index].input);
        timeline_->add_sent_pulse(now);
    }
}

/// The old clock's ticks mean nothing now, so the inputs that no turn has taken are all due at once.
void MatchClient::on_server_restart(const Welcome& welcome) {
    timeline_->restart(welcome);
    outbox_.sent().make_all_due();
    last_input_tick_ = 0;
}

std::optional<Ending> MatchClient::advance(LocalTime now) {
    if (!channel_) return std::nullopt;
    if (confirmed_.can_load()) load();
    playout_tick_ = timeline_->playout_tick(now);
    for (int steps = 0; steps < max_steps_at_once && can_step(); ++steps) step();

    std::optional<Ending> ending;
    if (confirmed_.is_too_slow(now)) {
        ending = {Status::disconnected, "this machine is too slow to keep up with the match"};
    } else if (has_finished()) {
        ending = finish();
    }
    if (ending) say_bye();
    return ending;
}

Ending MatchClient::finish() {
    const End& end = channel_->ending.value();
    Ending ending{.status = end.cause == EndCause::game_failed ? Status::failed : Status::finished,
                  .message = escape_bytes(end.text),
                  .end_cause = end.cause};
    if (end.cause == EndCause::result) {
        rules_.check_result(channel_->result);
        ending.result = std::move(channel_->result);
    }
    return ending;
}

bool MatchClient::has_room_for_input() const {
    const auto tick_rate = static_cast<std::size_t>(welcome_->tick_rate);
    return outbox_.sent().size() < max_seconds_unconfirmed * tick_rate + min_unconfirmed;
}

bool MatchClient::queue_input(ByteView input) {
    const int tick_rate = welcome_->tick_rate;
    if (std::ssize(outbox_.sent()) > tick_rate) {
        const Tick max_repeats =
            std::max(due_tick(MatchTime{max_repeats_while_down}, tick_rate), min_repeats_while_down);
        if (outbox_.is_repeat_beyond(input, max_repeats)) return false;
    }
    const auto while_down = static_cast<std::size_t>(std::max(tick_rate / 2, min_waiting_while_down));
    return outbox_.submit(input, has_room_for_input() ? max_waiting_inputs : while_down);
}

void MatchClient::send_what_is_due(LocalTime now) {
    if (!channel_) return;
    if (const auto tick = timeline_->take_input_tick(now, has_room_for_input() && !channel_->ending)) {
        const AnySimulation* confirmed = confirmed_.simulation();
        const Seat seat = welcome_->seat.value();
        if (bot_ && confirmed != nullptr && confirmed->is_seated(seat)) queue_input(bot_->next(*confirmed, seat));
        channel_->up.send_input(round_trip(), *tick, outbox_.take(*tick));
        if (predictor_) predictor_->on_input(*tick - timeline_->skipped());
        last_input_tick_ = *tick;
        last_sent_ = now;
    } else if (now >= pulse_due()) {
        channel_->up.send_pulse(round_trip());
        timeline_->add_sent_pulse(now);
        last_sent_ = now;
    }
    // A download needs its acknowledgements to get through, and they would wait behind the upload.
    if (!confirmed_.is_loading()) channel_->up.upload(now);
    channel_->up.flush();
}

LocalTime MatchClient::pulse_due() const {
    if (last_sent_ - link_->last_heard() > max_unanswered_pulsing) return never;
    return last_sent_ + (timeline_->is_sending_inputs() ? longest_pulse_gap : idle_pulse_interval);
}

bool MatchClient::can_step() const {
    if (confirmed_.backlog() == 0) return false;
    // A second's backlog is played out whatever the clock says.
    return !playout_tick_ || confirmed_.simulation()->tick() < *playout_tick_ ||
           confirmed_.backlog() > welcome_->tick_rate;
}

bool MatchClient::has_finished() const {
    return channel_->ending && confirmed_.is_sound() && confirmed_.backlog() == 0 && channel_->awaited_notices == 0;
}

void MatchClient::load() {
    confirmed_.load(welcome_->tick_rate);
    if (predictor_) predictor_->invalidate();
    if (++stats_.snapshots == 1) host_.on_join(*welcome_, confirmed_.simulation()->tick());
}

void MatchClient::step() {
    const ConfirmedState::Turn& turn = confirmed_.next_turn();
    const ConfirmedState::Verdict verdict = confirmed_.step();
    const AnySimulation& confirmed = *confirmed_.simulation();
    const std::size_t consumed = outbox_.confirm(turn.consumed);
    if (predictor_) predictor_->on_confirmed(confirmed, turn.bytes, consumed);

    if (verdict == ConfirmedState::Verdict::in_sync) host_.on_tick(confirmed, confirmed_.hash());
    if (verdict == ConfirmedState::Verdict::desync) {
        ++stats_.desyncs;
        ++channel_->awaited_notices;
        unexplained_desyncs_.push_back(confirmed.tick());
        channel_->up.send_mismatch(confirmed.tick(), confirmed_.snapshot(), host_);
        channel_->up.flush();
    }
}

LocalTime MatchClient::next_deadline() const {
    if (!channel_) return never;
    if (confirmed_.can_load() || can_step() || has_finished()) return LocalTime{};
    return std::min(pulse_due(), timeline_->next_deadline());
}

bool MatchClient::submit(ByteView input) {
    if (link_ != nullptr && welcome_ && welcome_->seat && has_match_started_ && !timeline_->is_paused()) {
        return queue_input(input);
    }
    outbox_.hold(input);
    return false;
}

void MatchClient::say_bye() {
    if (!channel_) return;
    while (outbox_.has_waiting() && !channel_->ending) {
        channel_->up.send_input(round_trip(), last_input_tick_, outbox_.take(last_input_tick_));
    }
    channel_->up.send_bye();
    channel_->up.flush();
}

void MatchClient::show(AnyView& view, LocalTime now) {
    if (!predictor_) predictor_.emplace(rules_);
    // A state that is out of sync may have come to a result that the match never will.
    if (const AnySimulation* confirmed = confirmed_.simulation();
        confirmed != nullptr && (!confirmed_.has_diverged() || !confirmed->result())) {
        const Tick target = confirmed->tick() + ticks_to_predict(confirmed->tick());
        predictor_->advance(*confirmed, target, {outbox_.sent(), welcome_->seat, timeline_->skipped()});

        const TickPacer& pacer = prediction_window_ > 0 ? timeline_->input_pacer() : timeline_->playout_pacer();
        view.blend = pacer.tick() - timeline_->skipped() == target ? pacer.blend(now) : 1.0F;
        shown_ = {confirmed->tick(), confirmed_.hash()};
    }
    std::tie(view.confirmed_tick, view.hash) = shown_;
    if (welcome_) {
        view.seat = welcome_->seat;
        view.tick_rate = welcome_->tick_rate;
    }
    view.round_trip = round_trip();
    predictor_->show(view);
}

Tick MatchClient::ticks_to_predict(Tick confirmed) const {
    if (link_ == nullptr) return 0;
    // When turns overtake an input that is late, it must stay on the screen until one of them takes it.
    const Tick least = outbox_.sent().size() > 0 ? 1 : 0;
    return std::min(std::max(last_input_tick_ - timeline_->skipped() - confirmed, least), prediction_window_);
}

Status MatchClient::status() const {
    if (!welcome_) return Status::connecting;
    if (confirmed_.simulation() == nullptr) return Status::loading;
    if (!timeline_->has_started()) return has_match_started_ ? Status::reconnecting : Status::waiting;
    return timeline_->is_paused() ? Status::paused : Status::playing;
}

std::optional<MatchTime> MatchClient::match_time(LocalTime now) {
    return timeline_ ? timeline_->match_time(now) : std::nullopt;
}

void MatchClient::add_to(SessionStats& stats) const {
    stats.desyncs = stats_.desyncs;
    stats.snapshots = stats_.snapshots;
    if (timeline_) timeline_->add_to(stats);
    if (predictor_) predictor_->add_to(stats);
}

}  // namespace instep
