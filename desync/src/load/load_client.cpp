#include "load_client.hpp"

#include <algorithm>

#include <instep/sim/error.hpp>

#include "os/clock.hpp"
#include "protocol/crypto.hpp"
#include "protocol/messages.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

constexpr ConnectionId only_lane = 1;
constexpr Tick lead = 2;
/// As a real client does.
constexpr std::chrono::milliseconds pause_before_redial{250};

}  // namespace

LoadClient::LoadClient(LoadContext& context, std::shared_ptr<SharedMatch> match, std::uint64_t seed, bool spectates)
    : context_{context},
      match_{std::move(match)},
      bot_{context.rules, seed},
      last_heard_{local_now()},
      spectates_{spectates},
      hello_{.game = context.rules.info().identity,
             .build = context.rules.info().build,
             .match = match_->name(),
             .name = "load",
             .spectate = spectates},
      credentials_{.password = {context.options.password}} {
    ++context_.active;
    random_bytes(hello_.secret);
    dial();
}

LoadClient::~LoadClient() {
    stop();
}

void LoadClient::dial() {
    link_.emplace(static_cast<Transport&>(*this));
    down_.reset();
    up_ = {};
    skipped_ = 0;
    snapshot_ = {};
    held_turns_.reset();
    input_.assign(context_.rules.neutral_input().begin(), context_.rules.neutral_input().end());
    dialer_.emplace(context_.strand, context_.options.server, handshake_limit,
                    [this](TcpConnection connection, const std::string& failure) {
                        if (!connection) return lose_connection(failure);
                        greet(std::move(connection));
                    });
}

void LoadClient::lose_connection(const std::string& reason) {
    if (!context_.options.reconnects || hello_.link == 0) return fail(reason);
    connection_ = {};
    redial_.set(local_now() + pause_before_redial);
}

void LoadClient::greet(TcpConnection connection) {
    connection_ = std::move(connection);
    connection_.start(
        {.on_bytes = [this](ByteView bytes, LocalTime now) { receive(bytes, now); },
         .on_closed = [this](const std::string& reason) { lose_connection("the connection ended: " + reason); }});
    handshake_.emplace(hello_, credentials_, [this] { return context_.rules.described_content().bytes; });
    send_some(*this, only_lane, handshake_->unsent());
}

void LoadClient::receive(ByteView bytes, LocalTime now) {
    last_heard_ = now;
    try {
        if (handshake_) {
            read_handshake(bytes, now);
        } else if (!link_->receive(only_lane, bytes, now)) {
            throw DecodeError{"a record was not authentic"};
        }
        while (is_active_) {
            const std::optional<Frame> frame = link_->next_frame();
            if (!frame) break;
            handle(*frame);
        }
        link_->flush();
    } catch (const std::exception& error) {
        fail(error.what());
    }
}

void LoadClient::read_handshake(ByteView bytes, LocalTime now) {
    const HandshakeOutcome outcome = handshake_->receive(bytes);
    if (!outcome) return send_some(*this, only_lane, handshake_->unsent());
    handshake_.reset();
    if (const auto* refusal = std::get_if<Refusal>(&*outcome)) return handle(*refusal);
    const auto& accepted = std::get<Accepted>(*outcome);
    if (hello_.link == 0) credentials_.seat_token = accepted.seat_token;
    if (std::exchange(hello_.link, accepted.accept.link) == accepted.accept.link) {
        return fail("the connection ended, and the server did not restart");
    }
    link_->add_lane(only_lane, accepted.channel, now);
    link_->receive(only_lane, accepted.rest, now);
}

void LoadClient::handle(const Frame& frame) {
    if (frame.kind == FrameKind::control) return handle(decode_message(frame.body));
    if (frame.kind == FrameKind::chunk) return handle_chunk(frame.body);
    if (!down_) throw DecodeError{"the server sent a turn before its welcome"};
    down_->read(frame, pulse_);
    if (pulse_.update) handle_turn(*pulse_.update);
    if (pulse_.update && !spectates_) return send_input();
    link_->send(up_.write({.acknowledged = link_->take_acknowledgement()}));
}

void LoadClient::handle(const Message& message) {
    if (const auto* refusal = std::get_if<Refusal>(&message)) {
        fail("the server refused: " + quoted(refusal->text));
    } else if (const auto* welcome = std::get_if<Welcome>(&message)) {
        ++context_.result.joins;
        seat_ = welcome->seat.value_or(0) % max_seats;
        down_.emplace(std::clamp(welcome->tick_rate, min_tick_rate, max_tick_rate));
    } else if (const auto* restart = std::get_if<Restart>(&message)) {
        tick_ = restart->tick;
        if (!match_->has_reached(tick_)) held_turns_.emplace();
    } else if (const auto* transfer = std::get_if<Transfer>(&message)) {
        snapshot_.begin(*transfer, held_turns_ ? max_snapshot_bytes : 0);
    } else if (const auto* epoch = std::get_if<Epoch>(&message)) {
        skipped_ = std::clamp<Tick>(epoch->skipped, skipped_, max_match_seconds);
    } else if (const auto* end = std::get_if<End>(&message)) {
        end->cause == EndCause::game_failed ? fail(quoted(end->text)) : leave();
    }
}

void LoadClient::handle_turn(const TurnUpdate& update) {
    ++tick_;
    ++context_.result.turns;
    if (held_turns_) return held_turns_->push_back({{update.turn.begin(), update.turn.end()}, update.hash});
    if (!match_->has_reached(tick_ - 1)) throw DecodeError{"the server sent a turn without a state to apply it to"};
    if (!match_->apply(tick_, update.turn, update.hash)) ++context_.result.desyncs;
}

void LoadClient::handle_chunk(ByteView chunk) {
    const std::optional<PackedState> state = snapshot_.add(chunk);
    if (!state || !held_turns_) return;
    match_->load(context_.rules.load(state->unpack()));
    const std::vector<SealedTurn> turns = *std::exchange(held_turns_, std::nullopt);
    tick_ -= std::ssize(turns);
    context_.result.turns -= turns.size();
    for (const SealedTurn& held : turns)
        handle_turn({.hash = static_cast<std::uint32_t>(held.hash), .turn = held.turn});
}

void LoadClient::send_input() {
    context_.rules.guess_input(input_, input_);
    InputUpdate update{.tick = tick_ + skipped_ + lead};
    if (const AnySimulation* simulation = match_->simulation(); simulation != nullptr && simulation->is_seated(seat_)) {
        const ByteView next = bot_.next(*simulation, seat_);
        if (!std::ranges::equal(next, input_)) update.input = next;
        input_.assign(next.begin(), next.end());
    }
    link_->send(up_.write({.acknowledged = link_->take_acknowledgement(), .update = update}));
}

void LoadClient::leave() {
    link_->send(Bye{});
    link_->flush();
    stop();
}

void LoadClient::check_silence(LocalTime now) {
    if (now - last_heard_ > silence_limit) fail("the server went silent");
}

void LoadClient::fail(const std::string& reason) {
    if (is_active_ && context_.result.failures++ == 0) context_.result.first_failure = reason;
    stop();
}

void LoadClient::stop() {
    if (std::exchange(is_active_, false)) --context_.active;
    dialer_.reset();
    redial_.set(never);
    connection_ = {};
}

std::size_t LoadClient::send(ConnectionId /*connection*/, ByteView bytes) {
    if (connection_) connection_.send(bytes);
    return bytes.size();
}

}  // namespace instep
