#include "disk_allowance.hpp"

#include <algorithm>

#include <instep/server/server.hpp>

#include "os/clock.hpp"
#include "os/system.hpp"
#include "protocol/text.hpp"
#include "replay/replay.hpp"

namespace instep {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Duration recount_interval = 2s;
/// Of the limit, and of a disk that is smaller than the limit.
constexpr std::uint64_t parts_for_one_kept = 8;
/// However large the disk, replays leave no more than this free.
constexpr std::uint64_t max_kept_free = std::uint64_t{256} << 20U;

/// An address may use half of the reports' room at once, and as much again each day.
constexpr std::int64_t millionths = 1'000'000;
constexpr std::int64_t address_burst = millionths / 2;
constexpr Duration time_per_millionth = Duration{24h} / address_burst;

bool is_report(const fs::path& path) {
    return path_to_utf8(path.filename()).contains(report_name_mark);
}

}  // namespace

std::uint64_t size_or_zero(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = current_file_size(path, error);
    return error ? 0 : size;
}

DiskAllowance::DiskAllowance(const StorageOptions& options, Counter& stored_bytes)
    : options_{options},
      stored_bytes_{stored_bytes},
      kept_for_reports_{options.reports.empty() ? 0 : options.max_bytes / parts_for_one_kept} {}

void DiskAllowance::recount() {
    stored_bytes_ = report_bytes_ = 0;
    count_files_in(options_.reports);
    std::error_code ignored;
    if (!fs::equivalent(options_.replays, options_.reports, ignored)) count_files_in(options_.replays);
}

void DiskAllowance::count_files_in(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; entry != fs::directory_iterator{}; entry.increment(error)) {
        if (entry->path().extension() != replay_extension) continue;
        const std::uint64_t size = size_or_zero(entry->path());
        stored_bytes_ += size;
        if (is_report(entry->path())) report_bytes_ += size;
    }
}

/// The operator may have deleted files since they were counted.
template <class Test>
bool DiskAllowance::holds_after_recount(const Test& has_room) {
    if (!has_room() && local_now() >= next_recount_) {
        recount();
        next_recount_ = local_now() + recount_interval;
    }
    return has_room();
}

bool DiskAllowance::has_room_for_replays() {
    std::error_code unknown;
    const fs::space_info disk = fs::space(options_.replays, unknown);
    const std::uint64_t kept_free =
        std::min({kept_for_reports_, max_kept_free, std::uint64_t{disk.capacity / parts_for_one_kept}});
    if (!unknown && disk.available < kept_free) return false;
    return holds_after_recount([this] {
        return stored_bytes_ - report_bytes_ + std::max(report_bytes_, kept_for_reports_) < options_.max_bytes;
    });
}

bool DiskAllowance::has_room_for_reports() {
    return holds_after_recount(
        [this] { return report_bytes_ < kept_for_reports_ || stored_bytes_ < options_.max_bytes; });
}

RateLimit& DiskAllowance::rate_limit_of(const std::string& origin) {
    std::erase_if(origins_, [now = local_now()](const auto& entry) { return entry.second.is_unspent(now); });
    return origins_.try_emplace(origin, address_burst, time_per_millionth).first->second;
}

DiskAllowance::Ration DiskAllowance::ration_of(const std::string& origin) {
    const RateLimit& limit = rate_limit_of(origin);
    if (limit.can_spend(local_now(), address_burst / 2)) return Ration::whole;
    return limit.can_spend(local_now()) ? Ration::without_client_state : Ration::none;
}

void DiskAllowance::add_replay_bytes(std::uint64_t bytes) {
    stored_bytes_ += bytes;
}

void DiskAllowance::add_report(const std::string& origin, std::uint64_t bytes) {
    stored_bytes_ += bytes;
    report_bytes_ += bytes;
    const std::uint64_t share = bytes * millionths / std::max<std::uint64_t>(kept_for_reports_, 1) + 1;
    rate_limit_of(origin).spend(local_now(), static_cast<std::int64_t>(std::min<std::uint64_t>(share, address_burst)));
}

}  // namespace instep
