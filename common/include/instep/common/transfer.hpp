#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <optional>

#include <instep/common/link.hpp>

/// A snapshot crosses a link compressed and in chunks, between the tick messages.
namespace instep {

struct PackedState {
    std::size_t size = 0;
    Bytes compressed;

    /// Throws `DecodeError`.
    [[nodiscard]] Bytes unpack() const;
};

/// Compresses `snapshot` in a job.
[[nodiscard]] std::shared_future<PackedState> pack_state(JobRunner& jobs, std::shared_ptr<const Bytes> snapshot);

class StateSender {
public:
    explicit StateSender(std::shared_future<PackedState> state) : state_{std::move(state)} {}

    /// Sends what is ready, until about `window` bytes are unacknowledged. That bounds what a tick message can be stuck
    /// behind. True once the last chunk is on the link.
    [[nodiscard]] bool send_some(Link& link, std::size_t window);

    static constexpr std::size_t chunk_bytes = std::size_t{16} << 10U;

private:
    std::shared_future<PackedState> state_;
    std::size_t sent_ = 0;
};

/// Throws `DecodeError` for a transfer that breaks the rules. Its memory grows only with what really arrives.
class StateReceiver {
public:
    /// A state over `max_size` is received but not kept, and comes out with nothing in `compressed`.
    void begin(const Transfer& transfer, std::size_t max_size = max_snapshot_bytes);

    /// The whole state, if this was its last chunk.
    [[nodiscard]] std::optional<PackedState> add(ByteView chunk);

private:
    PackedState state_;
    std::size_t missing_ = 0;
    bool keeps_ = false;
};

}  // namespace instep
