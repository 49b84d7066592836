#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "link.hpp"

/// A snapshot crosses a link compressed and in chunks, between the tick messages.
namespace instep {

struct PackedState {
    std::size_t size = 0;
    Bytes compressed;

    /// Throws `DecodeError`.
    [[nodiscard]] Bytes unpack() const;
};

[[nodiscard]] std::shared_ptr<const PackedState> pack_state(ByteView snapshot);

/// How much of a state may be unacknowledged. Turns or inputs queue behind it, so it is what the link has been seen to
/// carry in a tenth of a second.
class TransferWindow {
public:
    explicit TransferWindow(std::size_t first_bytes) : bytes_{first_bytes} {}

    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    void observe(const Link& link, LocalTime now);

private:
    std::size_t bytes_;
    std::uint64_t acknowledged_ = 0;
    LocalTime since_;
};

class StateSender {
public:
    explicit StateSender(std::shared_ptr<const PackedState> state) : state_{std::move(state)} {}

    /// Sends chunks until the window is full. True once the last chunk is on the link.
    [[nodiscard]] bool send_some(Link& link, const TransferWindow& window);
    [[nodiscard]] std::size_t bytes_sent() const { return sent_; }

    static constexpr std::size_t chunk_bytes = std::size_t{16} << 10U;

private:
    std::shared_ptr<const PackedState> state_;
    std::size_t sent_ = 0;
};

/// Throws `DecodeError` for a transfer that breaks the rules. Its memory grows only with what really arrives.
class StateReceiver {
public:
    /// A state over `max_size` is received but not kept, and comes out with nothing in `compressed`.
    void begin(const Transfer& transfer, std::size_t max_size = max_snapshot_bytes);

    /// Frees what has arrived, and keeps nothing more of this state.
    void discard();

    /// The whole state, if this was its last chunk.
    [[nodiscard]] std::optional<PackedState> add(ByteView chunk);

private:
    PackedState state_;
    std::size_t missing_ = 0;
    bool keeps_ = false;
};

}  // namespace instep
