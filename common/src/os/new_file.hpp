#pragma once

#include <cstdint>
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

    /// The path that the constructor above tries first.
    [[nodiscard]] static std::filesystem::path path_for(const std::filesystem::path& folder, std::string_view name,
                                                        std::string_view ending);

    /// Takes up a file that an earlier run left, and keeps its first `size` bytes. A missing one is made.
    [[nodiscard]] static NewFile reopen(const std::filesystem::path& path, std::uint64_t size);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Hands the bytes to the operating system, so that they outlive a crash of this process.
    void write(ByteView bytes);
    /// Waits until they would outlive a power cut too.
    void sync();
    /// Writes and syncs the whole of a file, and leaves none if that fails.
    void write_or_discard(ByteView bytes);
    /// Closes and removes the file. Nothing may be written afterwards.
    void discard();

private:
    NewFile() = default;

    /// False if something has that name already, unless `may_exist`.
    bool create(const std::filesystem::path& path, bool may_exist = false);

    struct Close {
        void operator()(std::FILE* file) const;
    };

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Close> file_;
    std::uint64_t size_ = 0;
};

/// Gives `path` these contents, whole or not at all, even if the power fails. Throws `Error`.
void replace_file(const std::filesystem::path& path, ByteView contents);

/// Waits until the folder's list of files would outlive a power cut.
void sync_folder(const std::filesystem::path& folder);

/// Up to `max_size` bytes from `offset` on. Throws `Error` if the file cannot be read.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path, std::uint64_t offset = 0,
                              std::uint64_t max_size = UINT64_MAX);

/// Throws an `Error` such as `cannot write "a/b": No space left on device`.
[[noreturn]] void fail_on_file(const char* action, const std::filesystem::path& path, std::error_code cause);

}  // namespace instep
