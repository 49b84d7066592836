#pragma once

#include <array>
#include <filesystem>
#include <system_error>

#include "protocol/crypto.hpp"
#include "protocol/text.hpp"

namespace instep::test {

/// A new, empty folder that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder() {
        std::array<std::byte, 8> unique{};
        random_bytes(unique);
        path_ = std::filesystem::temp_directory_path() / ("instep-" + to_hex(unique));
        std::filesystem::create_directory(path_);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace instep::test
