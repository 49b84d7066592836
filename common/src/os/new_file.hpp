#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include <instep/sim/detail/bytes.hpp>

namespace instep {

/// A file that did not exist before, even if several processes share its folder. Failures throw `Error`.
class NewFile {
public:
    /// Exactly this path. Missing folders are made.
    explicit NewFile(const std::filesystem::path& path);

    /// `folder/<UTC time>-<name><ending>`, numbered if that is taken. `name` may be anyone's text: control characters,
    /// and ASCII other than letters, digits, `-` and `_`, are written as %XX.
    NewFile(const std::filesystem::path& folder, std::string_view name, std::string_view ending);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Hands the bytes to the operating system, so that they outlive a crash of this process.
    void write(ByteView bytes);
    /// Closes and removes the file. Nothing may be written afterwards.
    void discard();

private:
    /// False if something has that name already.
    bool create(const std::filesystem::path& path);

    struct Close {
        void operator()(std::FILE* file) const;
    };

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace instep
