#include "history.hpp"

#include <algorithm>
#include <utility>

#include <instep/common/job.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr Tick seconds_between_checkpoints = 10;
constexpr Tick seconds_kept = 20;
/// Past this, fewer snapshots are kept, and a desync's state is re-simulated instead.
constexpr std::size_t max_kept_snapshot_bytes = std::size_t{32} << 20U;

/// Leaves `buffer` a little more room than `size`. Left alone it would double as it grew and never shrink, and these
/// buffers are most of a server's memory.
void fit(Bytes& buffer, std::size_t size) {
    const std::size_t spare = size / 16 + 64;
    if (buffer.capacity() >= size + spare / 2 && buffer.capacity() <= size + 2 * spare) return;
    buffer = Bytes{};
    buffer.reserve(size + spare);
}

}  // namespace

History::History(const AnySimulation& simulation, Tick delay)
    : tick_rate_{simulation.tick_rate()},
      checkpoint_interval_{seconds_between_checkpoints * tick_rate_},
      delay_{delay} {
    save(simulation);
    checkpoints_.push_back({tick_, copy_snapshot()});
}

void History::add(const AnySimulation& simulation, ByteView turn) {
    save(simulation);
    ++tick_;
    Checkpoint& last = checkpoints_.back();
    append(last.turns, turn);
    last.ends.push_back({last.turns.size(), hash_});

    if (tick_ - last.tick == checkpoint_interval_) {
        last.turns.shrink_to_fit();
        last.ends.shrink_to_fit();
        checkpoints_.push_back({tick_, copy_snapshot()});
        while (checkpoints_[1].tick <= tick_ - delay_ - seconds_kept * tick_rate_) checkpoints_.pop_front();
    }
    if (recent_ && tick_ - recent_->tick > tick_rate_ / 4 && is_done(recent_->state)) recent_.reset();
}

void History::save(const AnySimulation& simulation) {
    const auto max_count = static_cast<std::size_t>(tick_rate_ / 3) + 2;
    Bytes buffer;
    while (snapshots_.size() > 1 && (snapshots_.size() >= max_count || snapshot_bytes_ > max_kept_snapshot_bytes)) {
        snapshot_bytes_ -= snapshots_.front().size();
        buffer = std::move(snapshots_.front());
        snapshots_.pop();
    }
    if (!snapshots_.empty()) fit(buffer, snapshot().size());
    simulation.save(buffer);
    if (buffer.size() > max_snapshot_bytes) throw Error{"the state is larger than 256 MiB"};
    hash_ = hash_bytes(buffer);
    snapshot_bytes_ += buffer.size();
    snapshots_.push() = std::move(buffer);
}

std::shared_ptr<const Bytes> History::copy_snapshot() const {
    return std::make_shared<const Bytes>(snapshot().begin(), snapshot().end());
}

std::optional<HeldTurn> History::turn_at(Tick tick) const {
    const Tick oldest = checkpoints_.front().tick;
    if (tick <= oldest || tick > tick_) return std::nullopt;
    const Checkpoint& before = checkpoints_[static_cast<std::size_t>((tick - oldest - 1) / checkpoint_interval_)];
    const auto index = static_cast<std::size_t>(tick - before.tick - 1);
    const std::size_t begin = index == 0 ? 0 : before.ends[index - 1].end;
    return HeldTurn{ByteView{before.turns}.first(before.ends[index].end).subspan(begin), before.ends[index].hash};
}

ByteView History::snapshot_at(Tick tick) const {
    const Tick first = tick_ + 1 - static_cast<Tick>(snapshots_.size());
    return tick < first || tick > tick_ ? ByteView{} : snapshots_[static_cast<std::size_t>(tick - first)];
}

std::optional<Recording> History::recording_up_to(Tick tick, const MatchHeader& header) const {
    const Checkpoint& oldest = checkpoints_.front();
    if (tick < oldest.tick || tick > tick_) return std::nullopt;
    Recording recording{header, oldest.tick, *oldest.snapshot};
    for (Tick next = oldest.tick + 1; next <= tick; ++next) {
        const auto [turn, hash] = turn_at(next).value();
        recording.turns.push_back({{turn.begin(), turn.end()}, hash});
    }
    return recording;
}

StartingPoint History::recent_start(JobRunner& jobs) {
    if (!recent_) recent_ = {tick_, pack_state(jobs, copy_snapshot())};
    return *recent_;
}

StartingPoint History::delayed_start(JobRunner& jobs) {
    const auto too_new =
        std::ranges::upper_bound(checkpoints_, std::max<Tick>(tick_ - delay_, 0), {}, &Checkpoint::tick);
    Checkpoint& checkpoint = *std::prev(too_new);
    if (!checkpoint.packed.valid()) checkpoint.packed = pack_state(jobs, checkpoint.snapshot);
    return {checkpoint.tick, checkpoint.packed};
}

}  // namespace instep
