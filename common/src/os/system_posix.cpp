#ifndef _WIN32

#include "system.hpp"

namespace instep {

std::string error_text(const std::error_code& error) {
    return error.message();
}

std::uint64_t current_file_size(const std::filesystem::path& path, std::error_code& error) {
    return std::filesystem::file_size(path, error);
}

void use_parent_console() {}

}  // namespace instep

#endif
