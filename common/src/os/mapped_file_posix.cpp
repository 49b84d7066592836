#ifndef _WIN32

#include "mapped_file.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "new_file.hpp"

namespace instep {
namespace {

int open_existing(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) fail_on_file("open", path, {errno, std::generic_category()});
    return descriptor;
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
    const auto size = static_cast<std::size_t>(std::filesystem::file_size(path));
    const int descriptor = open_existing(path);
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    const std::error_code failure{errno, std::generic_category()};
    close(descriptor);
    if (start == MAP_FAILED) fail_on_file("map", path, failure);
    bytes_ = {static_cast<std::byte*>(start), size};
}

MappedFile::~MappedFile() {
    munmap(bytes_.data(), bytes_.size());
}

void MappedFile::sync() const {
    msync(bytes_.data(), bytes_.size(), MS_SYNC);
}

FileLock::FileLock(const std::filesystem::path& path) : file_{open_existing(path)} {}

FileLock::~FileLock() {
    close(static_cast<int>(file_));
}

bool FileLock::try_lock() const {
    return flock(static_cast<int>(file_), LOCK_EX | LOCK_NB) == 0;
}

}  // namespace instep

#endif
