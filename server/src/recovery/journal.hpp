#pragma once

#include <optional>

#include "checkpoint.hpp"

namespace instep {

/// Where one match's journal is kept. No call may wait for the disk.
class JournalStore {
public:
    virtual ~JournalStore() = default;

    /// For the ring, as in `record_ring::store`. It follows the last that was added.
    virtual void add_record(std::uint64_t offset, ByteView framed) = 0;
    /// Makes the records so far outlive the process, unless the disk has stalled.
    virtual void commit() = 0;
    /// Writes it some time, or fails to.
    virtual void write(Checkpoint checkpoint) = 0;
    /// Whether the last checkpoint is still being written.
    [[nodiscard]] virtual bool is_writing() const = 0;
};

/// What lets a match outlive its process: a checkpoint every few seconds, and a record of each change since.
/// Use it on the match's thread.
class Journal {
public:
    /// `store` must outlive it.
    Journal(JournalStore& store, std::optional<RecoveredMatch> recovered);

    /// What an earlier run left, until `forget_recovered`. Null for a new match.
    [[nodiscard]] const RecoveredMatch* recovered() const { return recovered_ ? &*recovered_ : nullptr; }
    void forget_recovered() { recovered_.reset(); }

    /// For a new match, before anything else.
    void begin(MatchChoices choices, MatchProgress progress, Bytes snapshot, LocalTime now);

    void add(const JournalRecord& record);
    /// Call it before anyone is told what the records say.
    void commit();

    [[nodiscard]] bool is_checkpoint_due(LocalTime now);
    /// `snapshot` is the state after the last step that was added.
    void add_checkpoint(Bytes snapshot, LocalTime now);

private:
    JournalStore& store_;
    std::optional<RecoveredMatch> recovered_;
    MatchChoices choices_;
    MatchProgress progress_;
    record_ring::Position position_;
    std::uint64_t committed_offset_ = 0;
    Bytes encoded_;
    Bytes framed_;

    std::uint64_t checkpoint_number_ = 0;
    std::uint64_t checkpoint_offset_ = 0;
    /// Empty until a recovered match has been told the time.
    std::optional<LocalTime> next_checkpoint_;
};

}  // namespace instep
