#pragma once

#include <filesystem>
#include <string>

#include <instep/sim/error.hpp>

#include "inputs.hpp"
#include "temporary_path.hpp"
#include "trace.hpp"

/// Asking another process to play a match.
namespace instep::detail {

/// Names the folder of a `TraceFiles` to a tool that was started to answer it.
inline constexpr const char* trace_variable = "INSTEP_TRACE";

class NoAnswer : public Error {
public:
    NoAnswer(const std::string& message, bool was_playing) : Error{message}, was_playing_{was_playing} {}

    /// If so, the game crashed or hung.
    [[nodiscard]] bool was_playing() const { return was_playing_; }

private:
    bool was_playing_;
};

/// A private temporary folder that holds a request, and later its answer.
class TraceFiles {
public:
    static constexpr const char* request_name = "request";
    static constexpr const char* answer_name = "answer";

    explicit TraceFiles(const TraceRequest& request);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
    /// Throws `NoAnswer`, with this message, if there is none.
    [[nodiscard]] TraceAnswer answer(const std::string& message) const;

private:
    TemporaryPath folder_;
};

/// To play the match plainly, and list its hashes.
[[nodiscard]] TraceRequest request_for(const MatchInputs& inputs);

/// Runs `<command> trace` in the shell, or this program again if `command` is empty. Throws `NoAnswer`.
[[nodiscard]] TraceAnswer ask_process(const std::string& command, const TraceRequest& request);

/// Throws an `Error` that names what differs, unless the answer is from the same game.
void require_same_game(const Rules& rules, const TraceAnswer& answer);

/// The whole file, or nothing if it is not there.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

}  // namespace instep::detail
