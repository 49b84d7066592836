#include "confirmed_state.hpp"

#include <utility>

#include <instep/sim/error.hpp>

#include "lockstep/fault.hpp"

namespace instep {
namespace {

/// Room for this much from the start spares a steady tick the allocation for each new longest turn.
constexpr std::size_t usual_turn_bytes = 128;
constexpr std::size_t max_queued_bytes = std::size_t{64} << 20U;

}  // namespace

void ConfirmedState::restart(std::optional<Tick> tick) {
    phase_ = Phase::loading;
    awaited_tick_ = tick;
    download_ = {};
    downloaded_.reset();
    turns_.clear();
    queued_bytes_ = 0;
}

void ConfirmedState::on_chunk(ByteView chunk) {
    if (phase_ != Phase::loading) throw DecodeError{"a snapshot is sent unannounced"};
    downloaded_ = download_.add(chunk);
}

void ConfirmedState::add_turn(const TurnUpdate& update, std::uint64_t consumed) {
    Turn& turn = turns_.push();
    turn.bytes.reserve(usual_turn_bytes);
    turn.bytes.assign(update.turn.begin(), update.turn.end());
    turn.hash = update.hash;
    turn.consumed = consumed;
    queued_bytes_ += sizeof turn + turn.bytes.size();
}

void ConfirmedState::load(int tick_rate) {
    snapshot_ = std::exchange(downloaded_, std::nullopt).value().unpack();
    std::unique_ptr<AnySimulation> loaded;
    try {
        loaded = rules_.load(snapshot_);
    } catch (const FieldError& error) {
        throw Error{std::string{"the server's state does not load in this build: "} + error.what()};
    }
    if (loaded->tick() != awaited_tick_ || loaded->tick_rate() != tick_rate) {
        throw DecodeError{"a snapshot is not the one that was announced"};
    }
    simulation_ = std::move(loaded);
    hash_ = simulation_->has_engine() ? simulation_->hash(snapshot_) : hash_bytes(snapshot_);
    phase_ = Phase::in_sync;
    has_diverged_ = false;
}

ConfirmedState::Verdict ConfirmedState::step() {
    const Turn& turn = next_turn();
    turns_.pop();
    queued_bytes_ -= sizeof turn + turn.bytes.size();
    if (phase_ == Phase::diverged) {
        step_diverged(turn.bytes);
        return Verdict::unchecked;
    }

    simulation_->step(turn.bytes);
    if (inject_desync_ && simulation_->tick() >= *inject_desync_) {
        simulation_->assign(*with_injected_fault(rules_, *simulation_));
        inject_desync_.reset();
    }
    hash_ = simulation_->hash(snapshot_);
    if (static_cast<std::uint32_t>(hash_) == turn.hash) return Verdict::in_sync;
    simulation_->save(snapshot_);
    has_diverged_ = true;
    phase_ = simulation_->result() ? Phase::halted : Phase::diverged;
    return Verdict::desync;
}

/// The turns were not made for this state, so what the game makes of them must not end the session.
void ConfirmedState::step_diverged(ByteView turn) {
    try {
        simulation_->step(turn);
        if (simulation_->result()) phase_ = Phase::halted;
    } catch (...) {
        simulation_ = rules_.load(snapshot_);
        phase_ = Phase::halted;
    }
}

bool ConfirmedState::is_too_slow(LocalTime now) {
    if (queued_bytes_ > max_queued_bytes) return true;
    return simulation_ && pace_.is_too_slow(simulation_->tick(), backlog(), simulation_->tick_rate(), now);
}

}  // namespace instep
