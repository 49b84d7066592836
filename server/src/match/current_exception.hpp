#pragma once

#include <cstddef>
#include <exception>
#include <string>

namespace instep {

/// What the game or a hook threw, short enough for a log line or a message. Call it in a `catch` block.
[[nodiscard]] inline std::string describe_current_exception() {
    constexpr std::size_t max_bytes = 1024;
    try {
        throw;
    } catch (const std::exception& error) {
        return std::string{error.what()}.substr(0, max_bytes);
    } catch (...) {
        return "an exception of an unknown type";
    }
}

}  // namespace instep
