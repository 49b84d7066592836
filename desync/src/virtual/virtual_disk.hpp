#pragma once

#include <array>
#include <optional>

#include "recovery/journal.hpp"
#include "scheduler.hpp"

namespace instep {

/// One match's state files, in memory. A checkpoint takes time to write, so a crash can come in the middle of one.
class VirtualDisk final : public JournalStore {
public:
    explicit VirtualDisk(Scheduler& scheduler)
        : written_{scheduler, [this] { finish_writing(); }}, scheduler_{scheduler} {}

    void add_record(std::uint64_t offset, ByteView framed) override;
    void commit() override;
    void write(Checkpoint checkpoint) override;
    [[nodiscard]] bool is_writing() const override { return !unwritten_.empty(); }

    /// Runs `last_work`, and keeps only a random first part of what it and the checkpoint in progress wrote.
    void crash_during(const std::function<void()>& last_work, Rng& rng);
    /// Loses all that was not written through to the disk.
    void lose_power() { std::ranges::fill(ring_, std::byte{0}); }
    [[nodiscard]] RecoveredMatch recover();

private:
    void finish_writing();

    Alarm written_;
    Scheduler& scheduler_;
    Bytes ring_ = Bytes(record_ring::file_bytes);
    /// Records that are not committed, and where they go.
    Bytes added_;
    std::uint64_t added_offset_ = 0;
    std::array<Bytes, 2> files_;
    CheckpointPlace place_;
    Bytes unwritten_;
};

}  // namespace instep
