#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <instep/common/fields.hpp>
#include <instep/common/time.hpp>

namespace instep {

/// Whether a line may be dropped while nobody reads.
enum class Keep : std::uint8_t { if_room, always };

/// Writes lines on a thread of its own, so that a full pipe or a slow disk never blocks the caller.
/// Any thread may call it. Destruction waits for what is queued, unless `finish` was called.
class LineWriter {
public:
    /// With more lines than this waiting, the oldest of those that may be dropped are.
    static constexpr std::size_t max_waiting = 8192;

    /// `stream` must outlive the writer, which bypasses its buffer.
    explicit LineWriter(std::FILE* stream);
    ~LineWriter();

    void write(std::string line, Keep keep = Keep::if_room);
    [[nodiscard]] std::size_t dropped() const;

    /// Waits at most `patience` for the reader, and writes nothing afterwards. Returns the lines to be kept always
    /// that it could not write.
    std::vector<std::string> finish(Duration patience);

private:
    class Queue;
    std::shared_ptr<Queue> queue_;
    std::thread thread_;
};

/// The `--json` output: one object a line, named by its "event". A writer that is not enabled does nothing.
class EventWriter {
public:
    explicit EventWriter(bool enabled, std::FILE* stream = stdout);

    [[nodiscard]] bool enabled() const { return lines_ != nullptr; }
    void write(std::string_view event, Fields fields, Keep keep = Keep::if_room);
    /// See `LineWriter::finish`.
    std::vector<std::string> finish(Duration patience);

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
    void write(LogLevel level, std::string_view message, const Fields& fields = {}, std::string_view details = {},
               Keep keep = Keep::if_room);
    void debug(std::string_view message, const Fields& fields = {}) { write(LogLevel::debug, message, fields); }
    void info(std::string_view message, const Fields& fields = {}) { write(LogLevel::info, message, fields); }
    void warning(std::string_view message, const Fields& fields = {}) { write(LogLevel::warning, message, fields); }
    void error(std::string_view message, const Fields& fields = {}) { write(LogLevel::error, message, fields); }

    /// See `LineWriter::finish`.
    std::vector<std::string> finish(Duration patience);

private:
    LogLevel level_;
    LogFormat format_;
    std::unique_ptr<LineWriter> lines_;
};

/// The wall clock in UTC, formatted by strftime's rules.
[[nodiscard]] std::string utc_now(const char* format);

}  // namespace instep
