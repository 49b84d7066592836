#include "storage.hpp"

#include <instep/common/replay_writer.hpp>
#include <instep/common/text.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

namespace fs = std::filesystem;

/// Each holds two whole states.
constexpr int max_waiting_reports = 16;
constexpr Duration recount_interval = std::chrono::seconds{2};
constexpr const char* limit_reached = "the disk limit is reached: delete old replays, or raise max-disk-mb";

std::uint64_t size_or_zero(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    return error ? 0 : size;
}

std::uint64_t bytes_of_replays_in(const fs::path& folder) {
    std::uint64_t bytes = 0;
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; entry != fs::directory_iterator{}; entry.increment(error)) {
        if (entry->path().extension() == replay_extension) bytes += size_or_zero(entry->path());
    }
    return bytes;
}

}  // namespace

Storage::Storage(const StorageOptions& options, Metrics& metrics, Log& log, FaultLog& faults)
    : options_{options}, metrics_{metrics}, log_{log}, faults_{faults} {
    if (records()) {
        const fs::path probe = NewFile{options_.replays, "", ".probe"}.path();
        fs::remove(probe);
    }
    disk_.run([this] { recount(); });
}

void Storage::save(std::shared_ptr<const DesyncReport> report, std::function<void(const fs::path&)> on_saved) {
    if (!report || options_.reports.empty()) return on_saved({});
    if (waiting_reports_ >= max_waiting_reports) {
        report_loss(report->history.header.match, "too many desync reports are waiting for the disk");
        return on_saved({});
    }
    ++waiting_reports_;
    disk_.run([this, report = std::move(report), on_saved = std::move(on_saved)] {
        fs::path path;
        try {
            require_room();
            path = save_report(options_.reports, *report);
            metrics_.stored_bytes += size_or_zero(path);
        } catch (const std::exception& error) {
            report_loss(report->history.header.match, error.what());
        }
        --waiting_reports_;
        on_saved(path);
    });
}

bool Storage::has_room() {
    // The operator may have deleted files since they were counted.
    if (metrics_.stored_bytes >= options_.max_bytes && local_now() >= next_recount_) {
        recount();
        next_recount_ = local_now() + recount_interval;
    }
    return metrics_.stored_bytes < options_.max_bytes;
}

void Storage::require_room() {
    if (!has_room()) throw Error{limit_reached};
}

void Storage::recount() {
    std::error_code ignored;
    const bool is_one_folder = fs::equivalent(options_.replays, options_.reports, ignored);
    metrics_.stored_bytes =
        bytes_of_replays_in(options_.replays) + (is_one_folder ? 0 : bytes_of_replays_in(options_.reports));
}

void Storage::report_loss(const std::string& match, const std::string& reason) {
    ++metrics_.files_lost;
    faults_.warning("not recorded in full", {{"match", match}, {"reason", reason}});
}

Storage::Replay::Replay(Storage& storage, const MatchHeader& header, ByteView snapshot) {
    file_->match = header.match;
    ReplayRecorder::Options options;
    options.run = [&storage, file = file_](Job job) {
        storage.disk_.run([&storage, file, job = std::move(job)] {
            job();
            account_for(*file, storage);
        });
    };
    options.create = [&storage, file = file_] {
        storage.require_room();
        NewFile created = ReplayRecorder::in_folder(storage.options_.replays, file->match)();
        file->path = created.path();
        return created;
    };
    options.on_done = [&storage, file = file_](const fs::path& path, const std::string& error) {
        const bool was_stopped = file->must_stop.exchange(true);
        if (was_stopped || !error.empty()) return storage.report_loss(file->match, was_stopped ? limit_reached : error);
        storage.log_.info("replay saved", {{"match", file->match}, {"path", path_to_utf8(path)}});
    };
    recorder_.emplace(std::move(options), header, snapshot);
}

void Storage::Replay::add(ByteView turn, std::uint64_t hash, ByteView snapshot) {
    if (file_->must_stop) recorder_.reset();
    if (recorder_) recorder_->add(turn, hash, snapshot);
}

void Storage::Replay::finish(ByteView snapshot) {
    if (recorder_) recorder_->finish(snapshot);
}

void Storage::Replay::account_for(File& file, Storage& storage) {
    const std::uint64_t size = std::max(size_or_zero(file.path), file.counted_bytes);
    storage.metrics_.stored_bytes += size - std::exchange(file.counted_bytes, size);
    if (!storage.has_room()) file.must_stop = true;
}

}  // namespace instep
