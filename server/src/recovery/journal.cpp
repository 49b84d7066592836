#include "journal.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/detail/encode.hpp>

namespace instep {
namespace {

using namespace std::chrono_literals;

/// A power cut loses up to this much, and a restart simulates up to this much again.
constexpr Duration checkpoint_interval = 4s;
/// A large state is written less often, so that a match asks no more than this of the disk each second.
constexpr std::size_t max_bytes_per_second = std::size_t{2} << 20U;
constexpr Duration max_checkpoint_interval = 30s;

}  // namespace

Journal::Journal(JournalStore& store, std::optional<RecoveredMatch> recovered)
    : store_{store}, recovered_{std::move(recovered)} {
    if (!recovered_) return;
    choices_ = recovered_->checkpoint.choices;
    progress_ = recovered_->progress;
    position_ = recovered_->position;
    checkpoint_number_ = recovered_->checkpoint.number;
    checkpoint_offset_ = recovered_->checkpoint.position.offset;
}

void Journal::begin(MatchChoices choices, MatchProgress progress, Bytes snapshot, LocalTime now) {
    choices_ = std::move(choices);
    progress_ = std::move(progress);
    add_checkpoint(std::move(snapshot), now);
}

void Journal::add(const JournalRecord& record) {
    progress_.apply(record);
    encode(record, encoded_);
    const std::uint64_t offset = position_.offset;
    framed_.clear();
    record_ring::frame(framed_, position_, encoded_);
    store_.add_record(offset, framed_);
}

void Journal::commit() {
    if (std::exchange(committed_offset_, position_.offset) != position_.offset) store_.commit();
}

bool Journal::is_checkpoint_due(LocalTime now) {
    if (!next_checkpoint_) next_checkpoint_ = now + 1s;  // Its clients come first.
    const std::uint64_t news = position_.offset - checkpoint_offset_;
    if (news == 0 || store_.is_writing()) return false;
    return now >= *next_checkpoint_ || news > record_ring::capacity / 3;
}

void Journal::add_checkpoint(Bytes snapshot, LocalTime now) {
    const std::chrono::seconds for_size{snapshot.size() / max_bytes_per_second};
    next_checkpoint_ = now + std::clamp<Duration>(for_size, checkpoint_interval, max_checkpoint_interval);
    checkpoint_offset_ = position_.offset;

    Checkpoint checkpoint;
    checkpoint.number = ++checkpoint_number_;
    checkpoint.choices = choices_;
    checkpoint.progress = progress_;
    checkpoint.position = position_;
    checkpoint.snapshot = std::move(snapshot);
    store_.write(std::move(checkpoint));
}

}  // namespace instep
