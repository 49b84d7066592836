#include <instep/common/replay_player.hpp>

#include <algorithm>

#include <instep/sim/error.hpp>
#include <instep/sim/value_text.hpp>

namespace instep {

void require_same_game(const Rules& rules, const ReplayReader& replay) {
    const std::string mismatch =
        describe_mismatch(rules.info().identity, "this build", replay.header().game.identity, "the replay");
    if (!mismatch.empty()) throw Error{"cannot re-simulate " + replay.name() + ": " + escape_bytes(mismatch)};
}

ReplayPlayer::ReplayPlayer(const Rules& rules, const std::filesystem::path& path)
    : rules_{&rules}, reader_{path}, last_tick_{reader_.last_tick()} {
    require_same_game(rules, reader_);
    simulation_ = rules.load(reader_.keyframe());
}

bool ReplayPlayer::step() {
    if (!reader_.next()) return false;
    simulation_->step(reader_.turn());
    return true;
}

void ReplayPlayer::seek(Tick tick) {
    tick = std::clamp(tick, first_tick(), last_tick_);
    if (tick < reader_.tick() || reader_.keyframe_before(tick) > reader_.tick()) {
        reader_.seek(tick);
        simulation_ = rules_->load(reader_.keyframe());
    }
    while (reader_.tick() < tick) {
        if (!step()) break;
    }
}

}  // namespace instep
