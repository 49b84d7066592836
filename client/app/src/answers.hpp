#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace instep {

/// What the start dialog asks for.
struct Answers {
    std::string address;
    std::string match;
    std::string name;
    /// Never written to disk.
    std::string password;
};

/// `instep/<game>.json` in the user's state folder. Empty if the environment names no such folder.
[[nodiscard]] std::filesystem::path answers_path(std::string_view game);

/// Empty answers if the file is missing or unreadable, since the dialog asks again anyway.
[[nodiscard]] Answers recall_answers(const std::filesystem::path& path);

/// Failing to write is not worth interrupting a player for, and is ignored.
void remember_answers(const std::filesystem::path& path, const Answers& answers);

}  // namespace instep
