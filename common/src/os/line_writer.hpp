#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <instep/common/log.hpp>

namespace instep {

/// Writes lines on a thread of its own, so that a full pipe or a slow disk never blocks the caller.
/// Any thread may call it. Destruction waits for what is queued, unless `finish` was called.
class LineWriter {
public:
    /// With more lines than this waiting, the oldest of those that may be dropped are.
    static constexpr std::size_t max_waiting = 8192;

    /// `stream` must outlive the writer, which bypasses its buffer.
    explicit LineWriter(std::FILE* stream);
    ~LineWriter();

    void write(std::string line, Keep keep = Keep::if_room);
    [[nodiscard]] std::size_t dropped() const;

    /// Waits at most `patience` for the reader, and writes nothing afterwards. Returns the lines to be kept always
    /// that it could not write.
    std::vector<std::string> finish(Duration patience);

private:
    class Queue;
    std::shared_ptr<Queue> queue_;
    std::thread thread_;
};

}  // namespace instep
