#include "virtual_disk.hpp"

#include <algorithm>
#include <utility>

namespace instep {
namespace {

constexpr std::chrono::milliseconds write_time{300};

}  // namespace

void VirtualDisk::add_record(std::uint64_t offset, ByteView framed) {
    if (added_.empty()) added_offset_ = offset;
    append(added_, framed);
}

void VirtualDisk::commit() {
    record_ring::store(ring_, added_offset_, added_);
    added_.clear();
}

void VirtualDisk::write(Checkpoint checkpoint) {
    unwritten_ = frame_checkpoint(checkpoint);
    // A real server lets nobody in before the first is written.
    if (checkpoint.number == 1) return finish_writing();
    written_.set(scheduler_.now() + write_time);
}

void VirtualDisk::finish_writing() {
    place_ = place_.next();
    Bytes& file = files_.at(place_.file);
    file.resize(static_cast<std::size_t>(place_.offset));
    append(file, std::exchange(unwritten_, {}));
    place_.offset = file.size();
}

void VirtualDisk::crash_during(const std::function<void()>& last_work, Rng& rng) {
    const Bytes before = ring_;
    last_work();
    added_.clear();
    const auto first = std::ranges::mismatch(before, ring_).in1 - before.begin();
    const auto end = before.rend() - std::mismatch(before.rbegin(), before.rend(), ring_.rbegin()).first;
    if (first < end) {
        const auto kept = first + rng.below(static_cast<std::uint32_t>(end - first + 1));
        std::copy(before.begin() + kept, before.begin() + end, ring_.begin() + kept);
    }

    written_.set(Duration::max());
    if (!is_writing()) return;
    unwritten_.resize(rng.below(static_cast<std::uint32_t>(unwritten_.size())));
    finish_writing();
}

RecoveredMatch VirtualDisk::recover() {
    RecoveredMatch match = recover_match({files_[0], files_[1]}, ring_).value();
    place_ = match.place;
    return match;
}

}  // namespace instep
