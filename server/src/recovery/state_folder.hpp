#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "os/mapped_file.hpp"

#include <instep/sim/detail/bytes.hpp>

namespace instep {

/// The folder of `--state`, apart from what is in each match's files. Its calls wait for the disk, and throw `Error`.
class StateFolder {
public:
    static constexpr int format_version = 1;
    /// Of a match's files: its two of checkpoints, and its ring of records.
    static constexpr std::array<const char*, 3> match_extensions{".a", ".b", ".ring"};

    /// Makes the folder if need be, and keeps other servers out of it.
    explicit StateFolder(const std::filesystem::path& path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// For `LobbyOptions`. It is made on the first call.
    [[nodiscard]] std::array<std::byte, 32> seat_key() const;
    /// Of the matches that have files.
    [[nodiscard]] std::vector<std::string> match_ids() const;

    /// Appends a line to results.jsonl, and waits until it is on the disk. Use it from one thread.
    void add_result(const std::string& json) const;

private:
    std::filesystem::path path_;
    FileLock lock_;
};

}  // namespace instep
