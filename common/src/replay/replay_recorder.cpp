#include "replay_recorder.hpp"

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

#include "protocol/text.hpp"
#include "replay_writer.hpp"

namespace instep {
namespace {

/// With this much waiting already, the disk is not going to catch up.
constexpr std::size_t max_waiting_bytes = 2 * max_snapshot_bytes;

constexpr std::uint64_t marked_tail_bytes = 64;

std::uint64_t hash_of_tail(const std::filesystem::path& path, std::uint64_t size) {
    const std::uint64_t tail = std::min(size, marked_tail_bytes);
    return hash_bytes(read_file(path, size - tail, tail));
}

}  // namespace

std::optional<NewFile> reopen_replay(const ReplayMark& mark) {
    const std::filesystem::path path = path_from_utf8(mark.path);
    if (mark.size > 0 && (!std::filesystem::exists(path) || hash_of_tail(path, mark.size) != mark.tail_hash)) {
        return std::nullopt;
    }
    return NewFile::reopen(path, mark.size);
}

struct ReplayRecorder::Batch {
    Bytes turns;
    /// The state after them, or empty.
    Bytes keyframe;
    bool is_last = false;
    std::optional<GameFailure> failure;
    /// If not null, the file is written through to the disk and then marked here.
    std::shared_ptr<std::optional<ReplayMark>> mark;

    [[nodiscard]] std::size_t bytes() const { return turns.size() + keyframe.size(); }
};

/// The part that jobs share with the recorder. One job at a time drains it.
class ReplayRecorder::Queue {
public:
    Queue(Options options, MatchHeader header) : options_{std::move(options)}, header_{std::move(header)} {}

    /// Whether the caller must start a job to `drain` the queue.
    [[nodiscard]] bool push(Batch batch) {
        const std::scoped_lock lock{mutex_};
        if (is_closed_) return false;
        is_closed_ = overflowed_ = waiting_bytes_ > max_waiting_bytes;
        waiting_bytes_ += batch.bytes();
        waiting_.push_back(std::move(batch));
        return !std::exchange(has_job_, true);
    }

    void drain() {
        std::string error;
        try {
            for (bool is_last = false; !is_last;) {
                const std::optional<Batch> batch = pop();
                if (!batch) return;
                write(*batch);
                is_last = batch->is_last;
            }
        } catch (const std::exception& failure) {
            error = failure.what();
        }
        close(error);
    }

private:
    std::optional<Batch> pop() {
        const std::scoped_lock lock{mutex_};
        if (overflowed_) throw Error{"the disk fell more than 512 MiB behind the match"};
        has_job_ = !waiting_.empty();
        if (!has_job_) return std::nullopt;
        Batch batch = std::move(waiting_.front());
        waiting_.pop_front();
        waiting_bytes_ -= batch.bytes();
        return batch;
    }

    void write(const Batch& batch) {
        if (!file_) file_.emplace(options_.create());
        if (!writer_ && file_->size() > 0) writer_.emplace(header_.tick_rate, options_.first_tick, batch.keyframe);
        if (!writer_) writer_.emplace(header_, options_.first_tick, batch.keyframe);
        for (ByteReader in{batch.turns}; !in.rest().empty();) {
            const auto hash = in.number<std::uint64_t>();
            writer_->add_turn(in.bytes(in.varint()), hash);
        }
        if (!batch.keyframe.empty()) writer_->add_keyframe(batch.keyframe);
        if (batch.is_last) writer_->finish(batch.failure);
        if (batch.mark) writer_->close_block();
        file_->write(writer_->take());
        if (batch.mark || batch.is_last) file_->sync();
        if (batch.mark) {
            *batch.mark = {path_to_utf8(std::filesystem::absolute(file_->path())), file_->size(),
                           hash_of_tail(file_->path(), file_->size())};
        }
    }

    void close(const std::string& error) {
        {
            const std::scoped_lock lock{mutex_};
            is_closed_ = true;
            waiting_.clear();
        }
        const std::filesystem::path path = file_ ? file_->path() : std::filesystem::path{};
        file_.reset();
        if (options_.on_done) options_.on_done(path, error);
    }

    // Only the running job touches these.
    Options options_;
    MatchHeader header_;
    std::optional<NewFile> file_;
    std::optional<ReplayWriter> writer_;

    std::mutex mutex_;
    std::deque<Batch> waiting_;
    std::size_t waiting_bytes_ = 0;
    bool has_job_ = false;
    bool overflowed_ = false;
    bool is_closed_ = false;
};

std::function<NewFile()> ReplayRecorder::in_folder(std::filesystem::path folder, std::string match) {
    return [folder = std::move(folder), match = std::move(match)] { return NewFile{folder, match, replay_extension}; };
}

ReplayRecorder::ReplayRecorder(Options options, const MatchHeader& header, ByteView snapshot)
    : run_{std::move(options.run)},
      keyframe_interval_{options.keyframe_interval},
      turns_per_block_{turns_per_block(header.tick_rate)},
      tick_{options.first_tick} {
    queue_ = std::make_shared<Queue>(std::move(options), header);
    hand_over({}, snapshot);
}

ReplayRecorder::~ReplayRecorder() {
    finish();
}

void ReplayRecorder::add(ByteView turn, std::uint64_t hash, ByteView snapshot) {
    {
        ByteWriter out{turns_, turns_.size()};
        out.number(hash);
        out.varint(turn.size());
        out.bytes(turn);
    }
    ++waiting_turns_;
    is_keyframe_due_ = ++tick_ % keyframe_interval_ == 0 || is_keyframe_due_;
    if (is_keyframe_due_ && !snapshot.empty()) {
        is_keyframe_due_ = false;
        hand_over({}, snapshot);
    } else if (waiting_turns_ == turns_per_block_) {
        hand_over({});
    }
}

std::shared_ptr<const std::optional<ReplayMark>> ReplayRecorder::sync() {
    auto mark = std::make_shared<std::optional<ReplayMark>>();
    hand_over({.mark = mark});
    return mark;
}

void ReplayRecorder::finish(ByteView snapshot, std::optional<GameFailure> failure) {
    if (!std::exchange(finished_, true)) hand_over({.is_last = true, .failure = std::move(failure)}, snapshot);
}

void ReplayRecorder::hand_over(Batch batch, ByteView keyframe) {
    batch.turns = turns_;
    batch.keyframe.assign(keyframe.begin(), keyframe.end());
    turns_.clear();
    waiting_turns_ = 0;
    if (queue_->push(std::move(batch))) run_([queue = queue_] { queue->drain(); });
}

}  // namespace instep
