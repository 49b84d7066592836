#include <instep/common/log.hpp>

#include <array>
#include <chrono>
#include <mutex>

#include <fmt/format.h>

#include "line_writer.hpp"
#include "utc.hpp"

namespace instep {
namespace {

std::string timestamp() {
    const auto now = std::chrono::system_clock::now();
    const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(now.time_since_epoch());
    return fmt::format("{}.{:03}Z", format_utc(now, "%Y-%m-%dT%H:%M:%S"), milliseconds.count() % 1000);
}

}  // namespace

EventWriter::EventWriter(bool enabled, std::FILE* stream) {
    if (enabled) lines_ = std::make_unique<LineWriter>(stream);
}

EventWriter::~EventWriter() = default;

void EventWriter::write(std::string_view event, Fields fields, Keep keep) {
    if (!lines_) return;
    fields.insert(fields.begin(), {"event", event});
    lines_->write(json_object(fields), keep);
}

std::vector<std::string> EventWriter::finish(Duration patience) {
    return lines_ ? lines_->finish(patience) : std::vector<std::string>{};
}

Log::Log(LogLevel level, LogFormat format, std::FILE* stream) : level_{level}, format_{format} {
    if (level != LogLevel::off) lines_ = std::make_unique<LineWriter>(stream);
}

Log::Log(LogLevel level, LogSink sink) : level_{sink ? level : LogLevel::off} {
    sink_ = [sink = std::move(sink), mutex = std::make_shared<std::mutex>()](const LogRecord& record) {
        const std::scoped_lock lock{*mutex};
        try {
            sink(record);
        } catch (...) {  // NOLINT(bugprone-empty-catch): a fault in logging must not end a match
        }
    };
}

Log::~Log() = default;

void Log::write(LogLevel level, std::string_view message, const Fields& fields, std::string_view details, Keep keep) {
    static constexpr std::array level_names{"debug", "info", "warning", "error"};
    if (level < level_ || level == LogLevel::off) return;
    if (sink_) return sink_({level, message, fields, details});
    const std::string_view level_name = level_names.at(static_cast<std::size_t>(level));
    if (format_ == LogFormat::json) {
        Fields all{{"time", timestamp()}, {"level", level_name}, {"message", message}};
        all.insert(all.end(), fields.begin(), fields.end());
        lines_->write(json_object(all), keep);
    } else {
        std::string line = fmt::format("{} {:<7} {}", timestamp(), level_name, message);
        for (const Field& field : fields) line += fmt::format(" {}={}", field.name, json_value(field.value));
        if (!details.empty()) line.append("\n").append(details);
        lines_->write(std::move(line), keep);
    }
}

std::vector<std::string> Log::finish(Duration patience) {
    return lines_ ? lines_->finish(patience) : std::vector<std::string>{};
}

}  // namespace instep
