#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

/// Small calls for which the standard library does the wrong thing on Windows.
namespace instep {

/// The error's message as UTF-8. Windows gives it in the user's language and code page.
[[nodiscard]] std::string error_text(const std::error_code& error);

/// Right even for a file that is being written, for which an NTFS folder lists an old size.
[[nodiscard]] std::uint64_t current_file_size(const std::filesystem::path& path, std::error_code& error);

/// For a Windows program that has no console of its own. Output that is not redirected goes to the console that the
/// program was started from, or else nowhere.
void use_parent_console();

}  // namespace instep
