#ifdef _WIN32

#include "mapped_file.hpp"

#include <windows.h>

#include "new_file.hpp"

namespace instep {
namespace {

std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

HANDLE open_existing(const std::filesystem::path& path) {
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                              OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) fail_on_file("open", path, last_error());
    return file;
}

HANDLE handle_of(std::intptr_t file) {
    return reinterpret_cast<HANDLE>(file);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
    const auto size = static_cast<std::size_t>(std::filesystem::file_size(path));
    HANDLE file = open_existing(path);
    HANDLE mapping = CreateFileMappingW(file, nullptr, PAGE_READWRITE, 0, 0, nullptr);
    void* const start = mapping == nullptr ? nullptr : MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
    const std::error_code failure = last_error();
    // The view keeps both alive.
    if (mapping != nullptr) CloseHandle(mapping);
    CloseHandle(file);
    if (start == nullptr) fail_on_file("map", path, failure);
    bytes_ = {static_cast<std::byte*>(start), size};
}

MappedFile::~MappedFile() {
    UnmapViewOfFile(bytes_.data());
}

bool MappedFile::is_dirty(std::size_t /*offset*/) const {  // NOLINT(readability-convert-member-functions-to-static)
    return false;
}

void MappedFile::sync() const {
    FlushViewOfFile(bytes_.data(), 0);
}

FileLock::FileLock(const std::filesystem::path& path) : file_{reinterpret_cast<std::intptr_t>(open_existing(path))} {}

FileLock::~FileLock() {
    CloseHandle(handle_of(file_));
}

bool FileLock::try_lock() const {
    OVERLAPPED start{};
    return LockFileEx(handle_of(file_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start) != FALSE;
}

}  // namespace instep

#endif
