#pragma once

#include <concepts>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <instep/common/detail/time.hpp>

/// What the server and the client program write: a `Log` for people, and an `EventWriter` for scripts. A `LogSink`
/// sends the log somewhere of your own.
namespace instep {

struct Field;
using Fields = std::vector<Field>;

/// Text that is already valid JSON.
struct RawJson {
    std::string text;
};

/// A named value in an event or a log line, as in `{"seat", 3}`. Names are our own plain words; values may be anyone's.
struct Field {
    using Value = std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, RawJson,
                               std::vector<std::string>, std::vector<Fields>>;

    Field(std::string_view key, std::string_view text) : name{key}, value{std::string{text}} {}
    Field(std::string_view key, double number) : name{key}, value{number} {}
    Field(std::string_view key, RawJson json) : name{key}, value{std::move(json)} {}
    Field(std::string_view key, std::vector<std::string> texts) : name{key}, value{std::move(texts)} {}
    Field(std::string_view key, std::vector<Fields> objects) : name{key}, value{std::move(objects)} {}
    template <std::integral Integer>
    Field(std::string_view key, Integer number) : name{key} {
        using Widest = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
        value.emplace<std::conditional_t<std::is_same_v<Integer, bool>, bool, Widest>>(number);
    }
    template <class T>
    Field(std::string_view key, const std::optional<T>& maybe) : name{key} {
        if (maybe) value = Field{key, *maybe}.value;
    }

    std::string name;
    Value value;
};

/// Each gives one line of JSON, in which every control character is escaped. Fields keep their order.
[[nodiscard]] std::string json_value(const Field::Value& value);
[[nodiscard]] std::string json_object(const Fields& fields);

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };
enum class LogFormat : std::uint8_t { text, json };

struct LogRecord {
    LogLevel level = LogLevel::info;
    /// Fixed text of our own, such as "player joined".
    std::string_view message;
    /// Their strings are as they came, perhaps from a stranger. `json_value` makes one safe to print.
    const Fields& fields;
    /// Further lines for a person, already safe to print. Usually empty.
    std::string_view details;
};

/// Receives the log. It is called from any thread, one call at a time, and a match waits for it, so it must not block.
/// What it throws is ignored.
using LogSink = std::function<void(const LogRecord& record)>;

/// Whether a line may be dropped while nobody reads the stream.
enum class Keep : std::uint8_t { if_room, always };

class LineWriter;

/// Structured lines, as in `log.info("player joined", {{"name", name}})`. Any thread may write.
class Log {
public:
    /// Writes each line with a UTC time, on a thread of its own. `stream` must outlive the log.
    explicit Log(LogLevel level = LogLevel::info, LogFormat format = LogFormat::text, std::FILE* stream = stderr);
    /// Hands each record to `sink`, and starts no thread. With an empty sink the log is off.
    Log(LogLevel level, LogSink sink);
    ~Log();

    /// The JSON format leaves out `details`.
    void write(LogLevel level, std::string_view message, const Fields& fields = {}, std::string_view details = {},
               Keep keep = Keep::if_room);
    void debug(std::string_view message, const Fields& fields = {}) { write(LogLevel::debug, message, fields); }
    void info(std::string_view message, const Fields& fields = {}) { write(LogLevel::info, message, fields); }
    void warning(std::string_view message, const Fields& fields = {}) { write(LogLevel::warning, message, fields); }
    void error(std::string_view message, const Fields& fields = {}) { write(LogLevel::error, message, fields); }

    /// Waits at most `patience` for the stream's reader, and writes nothing afterwards. Returns the `Keep::always`
    /// lines that it could not write. Without this call, destruction waits for all lines.
    std::vector<std::string> finish(Duration patience);

private:
    LogLevel level_;
    LogFormat format_ = LogFormat::text;
    LogSink sink_;
    std::unique_ptr<LineWriter> lines_;
};

/// The `--json` output: one object a line, named by its "event". A writer that is not enabled does nothing.
class EventWriter {
public:
    explicit EventWriter(bool enabled, std::FILE* stream = stdout);
    ~EventWriter();

    [[nodiscard]] bool enabled() const { return lines_ != nullptr; }
    void write(std::string_view event, Fields fields, Keep keep = Keep::if_room);
    /// As `Log::finish`.
    std::vector<std::string> finish(Duration patience);

private:
    std::unique_ptr<LineWriter> lines_;
};

}  // namespace instep
