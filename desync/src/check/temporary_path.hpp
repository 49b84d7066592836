#pragma once

#include <array>
#include <filesystem>
#include <system_error>

#include "protocol/crypto.hpp"
#include "protocol/text.hpp"

namespace instep::detail {

/// An unguessable name in a folder. A file or a folder that still has it is removed with this object.
class TemporaryPath {
public:
    explicit TemporaryPath(const std::filesystem::path& folder) {
        std::array<std::byte, 12> unique{};
        random_bytes(unique);
        path_ = folder / ("instep-" + to_hex(unique) + ".tmp");
    }
    TemporaryPath(const TemporaryPath&) = delete;
    TemporaryPath& operator=(const TemporaryPath&) = delete;
    ~TemporaryPath() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace instep::detail
