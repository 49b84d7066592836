#pragma once

#include <cstdint>

#include "protocol/input_queue.hpp"
#include "protocol/messages.hpp"
#include "protocol/ring.hpp"

namespace instep {

/// The player's inputs, from their submission until a sealed turn has consumed them.
class Outbox {
public:
    explicit Outbox(const Rules& rules);

    /// False if it does not merge and `max_waiting` are waiting. Throws `Error` for an input that is not valid.
    bool submit(ByteView input, std::size_t max_waiting);
    /// Whether `input` repeats a press, or the like, and so would need a tick of its own after `ticks` others. The
    /// server merges late inputs where the game lets it, and takes the rest one a tick.
    [[nodiscard]] bool is_repeat_beyond(ByteView input, Tick ticks);
    /// Keeps only what lasts of an input, such as the keys that are down, for a match that is yet to start.
    void hold(ByteView input);
    [[nodiscard]] bool has_waiting() const { return !waiting_.empty(); }

    /// The input for a clock tick: the oldest submission, or else the guess. It joins `sent`. Valid until the next
    /// call.
    [[nodiscard]] ByteView take(Tick tick);

    /// Those that no confirmed turn has consumed.
    [[nodiscard]] InputQueue& sent() { return sent_; }
    [[nodiscard]] const InputQueue& sent() const { return sent_; }
    /// `consumed` is the server's total. Returns how many of `sent` that drops.
    std::size_t confirm(std::uint64_t consumed);
    /// Adopts the server's count at the start of a link. Returns the index in `sent` of the first that it lacks.
    [[nodiscard]] std::size_t resume(const Welcome& welcome);

private:
    void check(ByteView input);

    const Rules& rules_;
    Ring<Bytes> waiting_;
    Bytes last_;
    Bytes guess_;
    Bytes merged_;
    InputQueue sent_;
};

}  // namespace instep
