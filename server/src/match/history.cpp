#include "history.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr Tick seconds_per_span = 10;
constexpr Tick seconds_kept = 20;
/// Those that hold the last `seconds_kept`, and the one that has just begun.
constexpr std::size_t recent_spans = seconds_kept / seconds_per_span + 1;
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

std::shared_ptr<const Bytes> shared_copy(ByteView bytes) {
    return std::make_shared<const Bytes>(bytes.begin(), bytes.end());
}

}  // namespace

std::shared_ptr<const Bytes> Excerpt::resimulate(const Rules& rules, const std::function<bool()>& is_wanted) const {
    if (turns.empty()) return snapshot;
    try {
        const auto simulation = rules.load(*snapshot);
        for (const SealedTurn& sealed : turns) {
            if (!is_wanted()) return nullptr;
            simulation->step(sealed.turn);
        }
        auto state = std::make_shared<Bytes>();
        return simulation->save_and_hash(*state) == turns.back().hash ? state : nullptr;
    } catch (...) {
        return nullptr;
    }
}

History::History(const AnySimulation& simulation, Tick delay)
    : tick_rate_{simulation.tick_rate()},
      span_length_{seconds_per_span * tick_rate_},
      delay_{delay},
      tick_{simulation.tick()} {
    save(simulation, true);
    start_span();
}

void History::add(const AnySimulation& simulation, ByteView turn) {
    save(simulation, !simulation.has_engine() || tick_ + 1 - spans_.back().tick >= span_length_);
    ++tick_;
    Span& last = spans_.back();
    append(last.turns, turn);
    last.ends.push_back({last.turns.size(), hash_});
    if (tick_ - last.tick < span_length_) return;

    last.turns.shrink_to_fit();
    last.ends.shrink_to_fit();
    start_span();
    thin_checkpoints();
    drop_old_spans();
}

void History::save(const AnySimulation& simulation, bool needs_snapshot) {
    if (!needs_snapshot) {
        hash_ = simulation.hash(hashed_);
        snapshots_.clear();
        snapshot_bytes_ = 0;
        return;
    }
    const auto max_count = static_cast<std::size_t>(tick_rate_ / 3) + 2;
    Bytes buffer;
    while (snapshots_.size() > 1 && (snapshots_.size() >= max_count || snapshot_bytes_ > max_kept_snapshot_bytes)) {
        snapshot_bytes_ -= snapshots_.front().size();
        buffer = std::move(snapshots_.front());
        snapshots_.pop();
    }
    if (snapshot_size_ > 0) fit(buffer, snapshot_size_);
    const std::uint64_t hash = simulation.save_and_hash(buffer);
    if (buffer.size() > max_snapshot_bytes) throw Error{"the state is larger than 256 MiB"};
    hash_ = hash;
    snapshot_size_ = buffer.size();
    snapshot_bytes_ += buffer.size();
    snapshots_.push() = std::move(buffer);
}

void History::start_span() {
    spans_.push_back({tick_, shared_copy(snapshot())});
}

/// A checkpoint that is no longer recent stays only if it is far enough from the one before: as large a share of the
/// delay as its size is of the limit.
void History::thin_checkpoints() {
    if (delay_ == 0 || spans_.size() < recent_spans + 2) return;
    Span& aged = spans_[spans_.size() - recent_spans - 1];
    const auto gap = static_cast<std::uint64_t>(aged.tick - checkpoint_up_to(aged.tick - 1).tick);
    if (gap * max_delay_bytes < static_cast<std::uint64_t>(delay_) * aged.checkpoint->size()) aged.checkpoint.reset();
}

void History::drop_old_spans() {
    Tick needed_from = tick_ - delay_ - seconds_kept * tick_rate_;
    std::size_t turn_bytes = 0;
    for (std::size_t older = spans_.size() - std::min(spans_.size(), recent_spans); older > 0; --older) {
        turn_bytes += spans_[older - 1].turns.size();
        if (turn_bytes <= max_delay_bytes) continue;
        while (!spans_[older].checkpoint) ++older;
        needed_from = std::max(needed_from, spans_[older].tick);
        break;
    }
    for (const Tick first = checkpoint_up_to(needed_from).tick; first_tick() < first;) spans_.pop_front();
}

const History::Span& History::checkpoint_up_to(Tick tick) const {
    auto index = static_cast<std::size_t>((std::max(tick, first_tick()) - first_tick()) / span_length_);
    while (!spans_[index].checkpoint) --index;
    return spans_[index];
}

std::optional<HeldTurn> History::turn_at(Tick tick) const {
    if (tick <= first_tick() || tick > tick_) return std::nullopt;
    const Span& span = spans_[static_cast<std::size_t>((tick - first_tick() - 1) / span_length_)];
    const auto index = static_cast<std::size_t>(tick - span.tick - 1);
    const std::size_t begin = index == 0 ? 0 : span.ends[index - 1].end;
    return HeldTurn{ByteView{span.turns}.first(span.ends[index].end).subspan(begin), span.ends[index].hash};
}

Tick History::last_state_up_to(Tick tick) const {
    return tick >= first_snapshot_tick() ? tick : checkpoint_up_to(tick).tick;
}

Excerpt History::excerpt(Tick from, Tick to) const {
    Excerpt excerpt{last_state_up_to(from)};
    const Span& span = checkpoint_up_to(excerpt.first_tick);
    excerpt.snapshot = span.tick == excerpt.first_tick
                           ? span.checkpoint
                           : shared_copy(snapshots_[static_cast<std::size_t>(from - first_snapshot_tick())]);
    while (excerpt.last_tick() < to) {
        const auto [turn, hash] = turn_at(excerpt.last_tick() + 1).value();
        excerpt.turns.push_back({{turn.begin(), turn.end()}, hash});
    }
    return excerpt;
}

Excerpt History::lead_up_to(Tick tick) const {
    return excerpt(checkpoint_up_to(tick - seconds_kept * tick_rate_).tick, tick);
}

}  // namespace instep
