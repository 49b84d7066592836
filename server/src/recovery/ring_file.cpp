#include "ring_file.hpp"

#include <algorithm>
#include <utility>

#include "os/new_file.hpp"

namespace instep {
namespace {

/// A flush takes microseconds, but on a busy machine its thread may wait this long for a core.
constexpr std::chrono::milliseconds flush_patience{4};

/// No system has smaller pages.
constexpr std::size_t page_bytes = 4096;

std::size_t page_of(std::uint64_t offset) {
    return static_cast<std::size_t>(record_ring::head_bytes + offset % record_ring::capacity) / page_bytes;
}

}  // namespace

void RingFile::add(std::uint64_t offset, ByteView framed) {
    const std::scoped_lock lock{added_mutex_};
    if (added_.framed.empty()) added_.offset = offset;
    append(added_.framed, framed);
    // The ring would write over the oldest anyway.
    if (added_.framed.size() < 2 * record_ring::capacity) return;
    added_.framed.erase(added_.framed.begin(), added_.framed.begin() + record_ring::capacity);
    added_.offset += record_ring::capacity;
}

void RingFile::open(const std::filesystem::path& path) {
    if (start_ != nullptr) return;
    const std::uint64_t size = std::filesystem::exists(path) ? std::filesystem::file_size(path) : 0;
    if (size != record_ring::file_bytes) {
        const std::uint64_t kept = std::min<std::uint64_t>(size, record_ring::file_bytes);
        NewFile::reopen(path, kept).write(Bytes(static_cast<std::size_t>(record_ring::file_bytes - kept)));
    }
    {
        const std::scoped_lock lock{file_mutex_};
        start_ = file_.emplace(path).bytes().data();
    }
    flush();
}

void RingFile::flush() {
    const std::scoped_lock file_lock{file_mutex_};
    if (!file_) return;
    {
        const std::scoped_lock lock{added_mutex_};
        std::swap(copying_, added_);
    }
    store(copying_);
}

bool RingFile::flush_if_quick() {
    const std::unique_lock file_lock{file_mutex_, std::try_to_lock};
    if (!file_lock || !file_) return false;
    const std::scoped_lock lock{added_mutex_};
    const std::size_t size = added_.framed.size();
    const bool is_quick = size < page_bytes && page_of(added_.offset) == last_page_ &&
                          page_of(added_.offset + size) == last_page_ && file_->is_dirty(*last_page_ * page_bytes);
    if (is_quick) store(added_);
    return is_quick;
}

void RingFile::store(Records& records) {
    if (records.framed.empty()) return;
    record_ring::store(file_->bytes(), records.offset, records.framed);
    last_page_ = page_of(records.offset + records.framed.size() - 1);
    records.framed.clear();
}

void RingFile::sync() {
    flush();
    if (start_ != nullptr) file_->sync();
}

void RingFile::mark_reported() {
    flush();
    if (std::byte* const start = start_) start[record_ring::reported_byte] = std::byte{1};
}

void RingFile::close() {
    const std::scoped_lock lock{file_mutex_};
    start_ = nullptr;
    file_.reset();
}

void RingFile::mark_crash(int signal) {
    std::byte* const start = start_;
    if (start == nullptr) return;
    start[record_ring::crash_byte] = static_cast<std::byte>(signal);
    record_ring::store({start, record_ring::file_bytes}, added_.offset, added_.framed);
}

RingFlusher::~RingFlusher() {
    {
        const std::scoped_lock lock{mutex_};
        is_stopping_ = true;
    }
    has_work_.notify_one();
    thread_.join();
}

void RingFlusher::flush(const std::shared_ptr<RingFile>& ring) {
    if (ring->flush_if_quick()) return;  // Waking the thread costs as much as one client's tick.
    std::unique_lock lock{mutex_};
    if (is_stalled_ && std::ranges::count(waiting_, ring) > 0) return;
    waiting_.push_back(ring);
    const std::uint64_t number = ++given_;
    if (is_stalled_) return;
    // Unlocked, or the thread would wake only to wait for the lock.
    lock.unlock();
    has_work_.notify_one();
    lock.lock();
    if (!has_flushed_.wait_for(lock, flush_patience, [&] { return flushed_ >= number; })) is_stalled_ = true;
}

void RingFlusher::run() {
    std::unique_lock lock{mutex_};
    for (;;) {
        has_work_.wait(lock, [this] { return is_stopping_ || !waiting_.empty(); });
        if (waiting_.empty()) return;
        const std::shared_ptr<RingFile> ring = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        ring->flush();
        lock.lock();
        if (++flushed_ == given_) is_stalled_ = false;
        lock.unlock();
        has_flushed_.notify_all();
        lock.lock();
    }
}

}  // namespace instep
