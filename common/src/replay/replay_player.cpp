#include <instep/common/replay_player.hpp>

#include <algorithm>

#include <instep/sim/error.hpp>

#include "replay_reader.hpp"

namespace instep {

ReplayMismatch::ReplayMismatch(const std::string& file, Tick tick)
    : Error{"at tick " + std::to_string(tick) + ", this build differs from the recording in " + file +
            "; the desync tool's `verify` names the fields"},
      tick_{tick} {}

ReplayPlayer::ReplayPlayer(const Rules& rules, const std::filesystem::path& path)
    : rules_{&rules}, reader_{std::make_unique<ReplayReader>(path)}, last_tick_{reader_->last_tick()} {
    require_same_game(rules, *reader_);
    load_keyframe();
}

ReplayPlayer::ReplayPlayer(ReplayPlayer&&) noexcept = default;
ReplayPlayer& ReplayPlayer::operator=(ReplayPlayer&&) noexcept = default;
ReplayPlayer::~ReplayPlayer() = default;

const MatchHeader& ReplayPlayer::header() const {
    return reader_->header();
}

Tick ReplayPlayer::first_tick() const {
    return reader_->first_tick();
}

Tick ReplayPlayer::tick() const {
    return reader_->tick();
}

std::uint64_t ReplayPlayer::recorded_hash() const {
    return reader_->hash();
}

const std::optional<GameFailure>& ReplayPlayer::failure() {
    return reader_->failure();
}

void ReplayPlayer::load_keyframe() {
    simulation_ = rules_->load(reader_->keyframe());
    hash_ = reader_->hash();
}

bool ReplayPlayer::step() {
    return take_step(true);
}

bool ReplayPlayer::take_step(bool is_shown) {
    if (!reader_->next()) return false;
    is_shown ? simulation_->step_shown(reader_->turn()) : simulation_->step(reader_->turn());
    hash_ = simulation_->hash(snapshot_);
    if (hash_ != reader_->hash()) throw ReplayMismatch{reader_->name(), reader_->tick()};
    return true;
}

void ReplayPlayer::seek(Tick tick) {
    tick = std::clamp(tick, first_tick(), last_tick_);
    // The last tick is stepped to, so that it is shown.
    const Tick before =
        simulation_->asks_if_shown() || simulation_->has_engine() ? std::max(tick - 1, first_tick()) : tick;
    if (tick < reader_->tick() || reader_->keyframe_before(before) > reader_->tick()) {
        reader_->seek(before);
        load_keyframe();
    }
    while (reader_->tick() < tick) {
        if (!take_step(reader_->tick() + 1 == tick)) break;
    }
}

}  // namespace instep
