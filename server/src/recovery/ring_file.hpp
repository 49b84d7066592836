#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "os/mapped_file.hpp"
#include "record_ring.hpp"

namespace instep {

/// One match's ring of records: a mapped file, and what has yet to be copied into it.
///
/// Storing into a mapped page can wait for the file system's log, and so for the disk. Only `add` and `flush_if_quick`
/// never do. `open`, `sync`, `mark_reported` and `close` must all come from one thread.
class RingFile {
public:
    void add(std::uint64_t offset, ByteView framed);

    /// Makes or completes the file, unless it is open. Throws `Error`.
    void open(const std::filesystem::path& path);
    /// Copies what was added, if the file is open.
    void flush();
    /// The same, if it is sure not to wait: the records fit in the page that was stored into last, which is still
    /// dirty.
    [[nodiscard]] bool flush_if_quick();
    /// Flushes, and writes through to the disk.
    void sync();
    void mark_reported();
    void close();

    /// For a signal handler: copies what was added, and notes the signal. It takes no lock and no memory.
    void mark_crash(int signal);

private:
    struct Records {
        std::uint64_t offset = 0;
        Bytes framed;
    };

    void store(Records& records);

    std::mutex added_mutex_;
    Records added_;

    std::mutex file_mutex_;
    Records copying_;
    std::optional<MappedFile> file_;
    std::optional<std::size_t> last_page_;
    /// Null unless it is open.
    std::atomic<std::byte*> start_ = nullptr;
};

/// A thread that flushes rings, so that a tick can wait for that and still give up on a disk that has stalled.
class RingFlusher {
public:
    RingFlusher() : thread_{[this] { run(); }} {}
    /// Waits for the rings that it was given.
    ~RingFlusher();

    /// From any thread. Returns when the ring is flushed, or after a few milliseconds. From then until the disk has
    /// caught up, it returns at once.
    void flush(const std::shared_ptr<RingFile>& ring);

private:
    void run();

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::condition_variable has_flushed_;
    std::deque<std::shared_ptr<RingFile>> waiting_;
    std::uint64_t given_ = 0;
    std::uint64_t flushed_ = 0;
    bool is_stalled_ = false;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace instep
