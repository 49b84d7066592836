#ifdef _WIN32

#include <windows.h>

#include <cstdio>

#include "protocol/text.hpp"
#include "system.hpp"

namespace instep {

std::string error_text(const std::error_code& error) {
    const std::string message = error.message();
    const auto length = static_cast<int>(message.size());
    std::wstring wide(message.size(), L'\0');
    wide.resize(MultiByteToWideChar(CP_ACP, 0, message.data(), length, wide.data(), length));
    return path_to_utf8(wide);
}

std::uint64_t current_file_size(const std::filesystem::path& path, std::error_code& error) {
    std::uint64_t size = std::filesystem::file_size(path, error);
    if (error) return size;
    HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) return size;
    if (LARGE_INTEGER current; GetFileSizeEx(file, &current) != 0) size = current.QuadPart;
    CloseHandle(file);
    return size;
}

void use_parent_console() {
    // Asked first, because attaching changes these handles.
    const bool has_output = GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) != FILE_TYPE_UNKNOWN;
    const bool has_errors = GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN;
    const char* const device = AttachConsole(ATTACH_PARENT_PROCESS) != 0 ? "CONOUT$" : "NUL";
    if (!has_output) std::freopen(device, "w", stdout);
    if (!has_errors && std::freopen(device, "w", stderr) != nullptr) std::setvbuf(stderr, nullptr, _IONBF, 0);
}

}  // namespace instep

#endif
