#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "match/rate_limit.hpp"
#include "operations/metrics.hpp"

namespace instep {

struct StorageOptions;

/// Divides the disk limit, so that replays cannot take the room that reports need, and no one address's reports can
/// take all of that. Use it from one thread.
class DiskAllowance {
public:
    /// What an address may still store of a report.
    enum class Ration : std::uint8_t { whole, without_client_state, none };

    /// The references must outlive it. It keeps `stored_bytes` up to date.
    DiskAllowance(const StorageOptions& options, Counter& stored_bytes);

    /// Counts the files that are there.
    void recount();
    [[nodiscard]] bool has_room_for_replays();
    [[nodiscard]] bool has_room_for_reports();
    [[nodiscard]] Ration ration_of(const std::string& origin);

    void add_replay_bytes(std::uint64_t bytes);
    void add_report(const std::string& origin, std::uint64_t bytes);

private:
    template <class Test>
    [[nodiscard]] bool holds_after_recount(const Test& has_room);
    void count_files_in(const std::filesystem::path& folder);
    [[nodiscard]] RateLimit& rate_limit_of(const std::string& origin);

    const StorageOptions& options_;
    Counter& stored_bytes_;
    std::uint64_t kept_for_reports_;
    std::uint64_t report_bytes_ = 0;
    LocalTime next_recount_ = LocalTime::min();
    /// In millionths of the room that is kept for reports.
    std::map<std::string, RateLimit> origins_;
};

/// 0 for a file that cannot be read.
[[nodiscard]] std::uint64_t size_or_zero(const std::filesystem::path& path);

}  // namespace instep
