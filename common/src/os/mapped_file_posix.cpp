#ifndef _WIN32

#include "mapped_file.hpp"

#include <array>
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

MappedFile::MappedFile(const std::filesystem::path& path) : descriptor_{open_existing(path)} {
    const auto size = static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_END));
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
    if (start == MAP_FAILED) {
        const std::error_code failure{errno, std::generic_category()};
        close(descriptor_);
        fail_on_file("map", path, failure);
    }
    bytes_ = {static_cast<std::byte*>(start), size};
}

MappedFile::~MappedFile() {
    munmap(bytes_.data(), bytes_.size());
    close(descriptor_);
}

bool MappedFile::is_dirty([[maybe_unused]] std::size_t offset) const {
#ifdef __linux__
    // cachestat(2), which Debian 12's headers do not have. It counts the pages that are cached, dirty and so on.
    constexpr long cachestat = 451;
    const std::array<std::uint64_t, 2> range{offset, 1};
    std::array<std::uint64_t, 5> pages{};
    return syscall(cachestat, descriptor_, range.data(), pages.data(), 0) == 0 && pages[1] > 0;
#else
    return false;
#endif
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
