#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace instep {

/// A whole file as memory. What is stored there outlives a crash of this process, and costs no system call.
/// Failures throw `Error`.
class MappedFile {
public:
    /// Every byte of the file must have been written, since storing into a hole on a full disk ends the process.
    explicit MappedFile(const std::filesystem::path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
    /// Whether the page at this offset has changes that the system has not begun to write back. Storing into it again
    /// then cannot wait for the disk. Only Linux 6.5 and later can tell; elsewhere it is false.
    [[nodiscard]] bool is_dirty(std::size_t offset) const;
    /// Writes what has changed to the disk.
    void sync() const;

private:
    std::span<std::byte> bytes_;
#ifndef _WIN32
    int descriptor_;
#endif
};

/// Keeps other processes, and other locks of this one, from locking the same file. A crash lets go of it too.
class FileLock {
public:
    /// The file must exist. Throws `Error` if it cannot be opened.
    explicit FileLock(const std::filesystem::path& path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// False if someone else holds the lock.
    [[nodiscard]] bool try_lock() const;

private:
    /// A descriptor or a Windows handle.
    std::intptr_t file_;
};

}  // namespace instep
