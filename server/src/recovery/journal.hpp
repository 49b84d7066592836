#pragma once

#include <optional>
#include <span>

#include "checkpoint.hpp"

namespace instep {

/// Where one match's journal is kept. No call may block.
class JournalStore {
public:
    virtual ~JournalStore() = default;

    /// See `record_ring::write`.
    [[nodiscard]] virtual std::span<std::byte> ring() = 0;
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

    [[nodiscard]] bool is_checkpoint_due(LocalTime now);
    /// `snapshot` is the state after the last step that was added.
    void add_checkpoint(Bytes snapshot, LocalTime now);

private:
    JournalStore& store_;
    std::optional<RecoveredMatch> recovered_;
    MatchChoices choices_;
    MatchProgress progress_;
    record_ring::Position position_;
    Bytes encoded_;

    std::uint64_t checkpoint_number_ = 0;
    std::uint64_t checkpoint_offset_ = 0;
    /// Empty until a recovered match has been told the time.
    std::optional<LocalTime> next_checkpoint_;
    /// A record since the last checkpoint found no ring to go in.
    bool has_lost_records_ = false;
};

}  // namespace instep
