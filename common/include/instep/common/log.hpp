#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string_view>

#include <instep/common/fields.hpp>

namespace instep {

/// Writes and flushes lines on a thread of its own, so that a full pipe or a slow disk never blocks the caller.
/// Any thread may call it. Destruction waits for what is queued.
class LineWriter {
public:
    /// With more lines than this waiting, the oldest are dropped.
    static constexpr std::size_t max_waiting = 8192;

    /// `stream` must outlive the writer.
    explicit LineWriter(std::FILE* stream);
    ~LineWriter();

    void write(std::string_view line);
    [[nodiscard]] std::size_t dropped() const;

private:
    struct Queue;
    std::unique_ptr<Queue> queue_;
};

/// The `--json` output: one object a line, named by its "event". A writer that is not enabled does nothing.
class EventWriter {
public:
    explicit EventWriter(bool enabled, std::FILE* stream = stdout);

    [[nodiscard]] bool enabled() const { return lines_ != nullptr; }
    void write(std::string_view event, Fields fields);

private:
    std::unique_ptr<LineWriter> lines_;
};

enum class LogLevel { debug, info, warning, error, off };
enum class LogFormat { text, json };

/// Structured lines with a UTC time, as in `log.info("player joined", {{"name", name}})`. The message is fixed text of
/// our own; whatever came from outside goes in a field, where it is quoted.
class Log {
public:
    explicit Log(LogLevel level = LogLevel::info, LogFormat format = LogFormat::text, std::FILE* stream = stderr);

    /// `details` are further lines for a person, already made safe. Only the text format has them.
    void write(LogLevel level, std::string_view message, const Fields& fields = {}, std::string_view details = {});
    void debug(std::string_view message, const Fields& fields = {}) { write(LogLevel::debug, message, fields); }
    void info(std::string_view message, const Fields& fields = {}) { write(LogLevel::info, message, fields); }
    void warning(std::string_view message, const Fields& fields = {}) { write(LogLevel::warning, message, fields); }
    void error(std::string_view message, const Fields& fields = {}) { write(LogLevel::error, message, fields); }

    [[nodiscard]] std::size_t dropped() const { return lines_ ? lines_->dropped() : 0; }

private:
    LogLevel level_;
    LogFormat format_;
    std::unique_ptr<LineWriter> lines_;
};

/// The wall clock in UTC, formatted by strftime's rules.
[[nodiscard]] std::string utc_now(const char* format);

}  // namespace instep
