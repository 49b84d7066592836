#include "storage.hpp"

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"
#include "replay/replay_writer.hpp"

namespace instep {
namespace {

namespace fs = std::filesystem;

/// Each holds two whole states.
constexpr int max_waiting_reports = 16;
constexpr const char* limit_reached = "the disk is full, or at its limit: delete old replays, or raise max-disk-mb";
#ifdef _WIN32
constexpr const char* null_device = "NUL";
#else
constexpr const char* null_device = "/dev/null";
#endif

/// Whatever a match is called, its replay must not be counted as a report.
std::string without_report_mark(std::string match) {
    const std::string_view word = report_name_mark.substr(1, report_name_mark.size() - 2);
    for (auto at = match.find(word); at != std::string::npos; at = match.find(word, at + 1)) {
        match.insert(at + word.size(), 1, '_');
    }
    return match;
}

}  // namespace

Storage::Storage(const StorageOptions& options, Metrics& metrics, Log& log, FaultLog& faults)
    : options_{options},
      metrics_{metrics},
      log_{log},
      faults_{faults},
      allowance_{options, metrics.stored_bytes},
      spare_{null_device} {
    if (records()) NewFile{options_.replays, "", ".probe"}.discard();
    disk_.run([this] { allowance_.recount(); });
}

void Storage::save(std::shared_ptr<const DesyncReport> report, const std::string& origin,
                   std::function<void(const fs::path&)> on_saved) {
    if (!report || options_.reports.empty()) return on_saved({});
    if (waiting_reports_ >= max_waiting_reports) {
        report_loss(report->history.header.match, "too many desync reports are waiting for the disk");
        return on_saved({});
    }
    ++waiting_reports_;
    disk_.run([this, report = std::move(report), origin, on_saved = std::move(on_saved)] {
        fs::path path;
        spare_.close();
        try {
            path = write_report(*report, origin);
        } catch (const std::exception& error) {
            report_loss(report->history.header.match, error.what());
        }
        spare_.open(null_device);
        --waiting_reports_;
        on_saved(path);
    });
}

fs::path Storage::write_report(const DesyncReport& report, const std::string& origin) {
    using Ration = DiskAllowance::Ration;
    if (!allowance_.has_room_for_reports()) throw Error{limit_reached};
    const Ration ration = allowance_.ration_of(origin);
    if (ration == Ration::none) throw Error{"this client's address has used up its share of the room for reports"};

    std::optional<DesyncReport> smaller;
    if (ration == Ration::without_client_state) smaller.emplace(report).client_state.clear();
    fs::path path = save_report(options_.reports, smaller ? *smaller : report);
    allowance_.add_report(origin, size_or_zero(path));
    return path;
}

void Storage::report_loss(const std::string& match, const std::string& reason) {
    ++metrics_.files_lost;
    faults_.warning("not recorded in full", {{"match", match}, {"reason", reason}});
}

ReplayMark Storage::plan_replay(const std::string& match, const std::string& id) const {
    const std::string ending = '-' + id + std::string{replay_extension};
    return {path_to_utf8(fs::absolute(NewFile::path_for(options_.replays, without_report_mark(match), ending)))};
}

Storage::Replay::Replay(Storage& storage, const MatchHeader& header, Tick tick, ByteView snapshot,
                        const std::optional<ReplayMark>& mark) {
    file_->match = header.match;
    ReplayRecorder::Options options;
    options.run = [&storage, file = file_](Job job) {
        storage.disk_.run([&storage, file, job = std::move(job)] {
            job();
            account_for(*file, storage);
        });
    };
    options.first_tick = tick;
    options.create = [&storage, file = file_, mark] {
        if (!storage.allowance_.has_room_for_replays()) throw Error{limit_reached};
        std::optional<NewFile> opened = mark ? reopen_replay(*mark) : std::nullopt;
        if (mark && !opened) storage.report_loss(file->match, "its replay is damaged, and goes on in a new file");
        if (!opened) opened = ReplayRecorder::in_folder(storage.options_.replays, without_report_mark(file->match))();
        file->path = opened->path();
        file->counted_bytes = opened->size();
        return std::move(*opened);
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

void Storage::Replay::finish(ByteView snapshot, const std::optional<GameFailure>& failure) {
    if (recorder_) recorder_->finish(snapshot, failure);
}

std::shared_ptr<const std::optional<ReplayMark>> Storage::Replay::sync() {
    return recorder_ ? recorder_->sync() : nullptr;
}

void Storage::Replay::suspend() {
    if (recorder_) recorder_->suspend();
}

void Storage::Replay::account_for(File& file, Storage& storage) {
    const std::uint64_t size = std::max(size_or_zero(file.path), file.counted_bytes);
    storage.allowance_.add_replay_bytes(size - std::exchange(file.counted_bytes, size));
    if (!storage.allowance_.has_room_for_replays()) file.must_stop = true;
}

}  // namespace instep
