#include <instep/common/log.hpp>

#include <array>
#include <chrono>
#include <ctime>

#include <spdlog/async.h>
#include <spdlog/details/os.h>
#include <spdlog/sinks/sink.h>

namespace instep {
namespace {

/// Writes each message as it is. spdlog's own console sinks add a pattern that events must not have.
class StreamSink final : public spdlog::sinks::sink {
public:
    explicit StreamSink(std::FILE* stream) : stream_{stream} {}

    void log(const spdlog::details::log_msg& message) override {
        std::fprintf(stream_, "%.*s\n", static_cast<int>(message.payload.size()), message.payload.data());
        flush();
    }
    void flush() override { std::fflush(stream_); }
    void set_pattern(const std::string& /*pattern*/) override {}
    void set_formatter(std::unique_ptr<spdlog::formatter> /*formatter*/) override {}

private:
    std::FILE* stream_;
};

std::string format_utc(std::chrono::system_clock::time_point time, const char* format) {
    const std::tm parts = spdlog::details::os::gmtime(std::chrono::system_clock::to_time_t(time));
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

std::string timestamp() {
    const auto now = std::chrono::system_clock::now();
    const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(now.time_since_epoch());
    return fmt::format("{}.{:03}Z", format_utc(now, "%Y-%m-%dT%H:%M:%S"), milliseconds.count() % 1000);
}

}  // namespace

struct LineWriter::Queue {
    std::shared_ptr<spdlog::details::thread_pool> thread;
    std::shared_ptr<spdlog::async_logger> logger;
};

LineWriter::LineWriter(std::FILE* stream) : queue_{std::make_unique<Queue>()} {
    queue_->thread = std::make_shared<spdlog::details::thread_pool>(max_waiting, 1);
    queue_->logger = std::make_shared<spdlog::async_logger>("", std::make_shared<StreamSink>(stream), queue_->thread,
                                                            spdlog::async_overflow_policy::overrun_oldest);
}

LineWriter::~LineWriter() = default;

void LineWriter::write(std::string_view line) {
    queue_->logger->log(spdlog::level::info, spdlog::string_view_t{line.data(), line.size()});
}

std::size_t LineWriter::dropped() const {
    return queue_->thread->overrun_counter();
}

EventWriter::EventWriter(bool enabled, std::FILE* stream) {
    if (enabled) lines_ = std::make_unique<LineWriter>(stream);
}

void EventWriter::write(std::string_view event, Fields fields) {
    if (!lines_) return;
    fields.insert(fields.begin(), {"event", event});
    lines_->write(json_object(fields));
}

Log::Log(LogLevel level, LogFormat format, std::FILE* stream) : level_{level}, format_{format} {
    if (level != LogLevel::off) lines_ = std::make_unique<LineWriter>(stream);
}

void Log::write(LogLevel level, std::string_view message, const Fields& fields, std::string_view details) {
    static constexpr std::array level_names{"debug", "info", "warning", "error"};
    if (level < level_ || level == LogLevel::off) return;
    const std::string_view level_name = level_names.at(static_cast<std::size_t>(level));
    if (format_ == LogFormat::json) {
        Fields all{{"time", timestamp()}, {"level", level_name}, {"message", message}};
        all.insert(all.end(), fields.begin(), fields.end());
        lines_->write(json_object(all));
    } else {
        std::string line = fmt::format("{} {:<7} {}", timestamp(), level_name, message);
        for (const Field& field : fields) line += fmt::format(" {}={}", field.name, field.json);
        if (!details.empty()) line.append("\n").append(details);
        lines_->write(line);
    }
}

std::string utc_now(const char* format) {
    return format_utc(std::chrono::system_clock::now(), format);
}

}  // namespace instep
