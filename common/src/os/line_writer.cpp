#include "line_writer.hpp"

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace instep {
namespace {

/// Not through the stream's buffer: the C library flushes that at exit, and would wait for a reader that never comes.
bool write_whole(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const auto written = ::write(descriptor, text.data(), static_cast<unsigned>(text.size()));
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

}  // namespace

/// Shared with the writing thread, which is left behind if it is blocked at the end.
class LineWriter::Queue {
public:
    void push(std::string text, Keep keep) {
        const std::scoped_lock lock{mutex_};
        if (is_closed_) return;
        (keep == Keep::always ? kept_ : droppable_).push_back({++lines_, std::move(text)});
        if (droppable_.size() > max_waiting) {
            droppable_.pop_front();
            ++dropped_;
        }
        changed_.notify_all();
    }

    void write_until_closed(int descriptor) {
        std::unique_lock lock{mutex_};
        while (true) {
            changed_.wait(lock, [this] { return is_closed_ || has_lines(); });
            if (!has_lines()) break;
            const bool is_kept = droppable_.empty() || (!kept_.empty() && kept_[0].number < droppable_[0].number);
            std::deque<Line>& queue = is_kept ? kept_ : droppable_;
            const std::string text = std::move(queue.front().text);
            queue.pop_front();
            if (is_kept) unwritten_.push_back(text);

            lock.unlock();
            const bool is_written = write_whole(descriptor, text + '\n');
            lock.lock();
            if (is_kept && is_written && !unwritten_.empty()) unwritten_.pop_back();
        }
        is_done_ = true;
        changed_.notify_all();
    }

    /// Whether the thread has written everything in time. If not, it will write no further line.
    bool close(std::optional<Duration> patience) {
        std::unique_lock lock{mutex_};
        is_closed_ = true;
        changed_.notify_all();
        if (!patience || changed_.wait_for(lock, *patience, [this] { return is_done_; })) return true;
        for (Line& line : std::exchange(kept_, {})) unwritten_.push_back(std::move(line.text));
        droppable_.clear();
        return false;
    }

    std::vector<std::string> take_unwritten() {
        const std::scoped_lock lock{mutex_};
        return std::exchange(unwritten_, {});
    }

    std::size_t dropped() {
        const std::scoped_lock lock{mutex_};
        return dropped_;
    }

private:
    struct Line {
        std::uint64_t number = 0;
        std::string text;
    };

    [[nodiscard]] bool has_lines() const { return !kept_.empty() || !droppable_.empty(); }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Line> kept_;
    std::deque<Line> droppable_;
    /// Kept lines whose write failed, or has not returned yet.
    std::vector<std::string> unwritten_;
    std::uint64_t lines_ = 0;
    std::size_t dropped_ = 0;
    bool is_closed_ = false;
    bool is_done_ = false;
};

LineWriter::LineWriter(std::FILE* stream)
    : queue_{std::make_shared<Queue>()},
      thread_{[queue = queue_, descriptor = fileno(stream)] { queue->write_until_closed(descriptor); }} {}

LineWriter::~LineWriter() {
    if (!thread_.joinable()) return;
    queue_->close(std::nullopt);
    thread_.join();
}

void LineWriter::write(std::string line, Keep keep) {
    queue_->push(std::move(line), keep);
}

std::size_t LineWriter::dropped() const {
    return queue_->dropped();
}

std::vector<std::string> LineWriter::finish(Duration patience) {
    if (thread_.joinable()) queue_->close(patience) ? thread_.join() : thread_.detach();
    return queue_->take_unwritten();
}

}  // namespace instep
