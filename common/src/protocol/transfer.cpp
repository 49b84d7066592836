#include "transfer.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "compress.hpp"

namespace instep {

Bytes PackedState::unpack() const {
    return zlib_decompress(compressed, size);
}

std::shared_ptr<const PackedState> pack_state(ByteView snapshot) {
    return std::make_shared<const PackedState>(PackedState{snapshot.size(), zlib_compress(snapshot)});
}

void TransferWindow::observe(const Link& link, LocalTime now) {
    constexpr Duration period = std::chrono::milliseconds{100};
    constexpr std::size_t most = std::size_t{1} << 20U;  // Writing more at once would hold up a tick.
    if (now - since_ < period) return;
    const std::uint64_t carried = link.acknowledged() - std::exchange(acknowledged_, link.acknowledged());
    const auto elapsed = static_cast<std::uint64_t>((now - std::exchange(since_, now)).count());
    bytes_ = static_cast<std::size_t>(std::clamp<std::uint64_t>(carried * period.count() / elapsed, bytes_, most));
}

bool StateSender::send_some(Link& link, const TransferWindow& window) {
    const PackedState& state = *state_;
    while (sent_ < state.compressed.size() && link.sent() - link.acknowledged() < window.bytes()) {
        if (sent_ == 0) {
            link.send(
                Transfer{static_cast<std::uint32_t>(state.size), static_cast<std::uint32_t>(state.compressed.size())});
        }
        const std::size_t size = std::min(chunk_bytes, state.compressed.size() - sent_);
        link.send(Frame{FrameKind::chunk, ByteView{state.compressed}.subspan(sent_, size)});
        sent_ += size;
    }
    return sent_ == state.compressed.size();
}

void StateReceiver::begin(const Transfer& transfer, std::size_t max_size) {
    if (missing_ != 0) throw DecodeError{"a transfer begins inside another"};
    if (transfer.size > max_snapshot_bytes) throw DecodeError{"a snapshot is larger than 256 MiB"};
    // Far more than deflate adds to data that it cannot shrink.
    const std::size_t max_compressed = transfer.size + transfer.size / 8 + 1024;
    if (transfer.compressed_size == 0 || transfer.compressed_size > max_compressed) {
        throw DecodeError{"a snapshot's compressed size does not fit its size"};
    }
    state_ = {.size = transfer.size};
    missing_ = transfer.compressed_size;
    keeps_ = transfer.size <= max_size;
}

void StateReceiver::discard() {
    keeps_ = false;
    state_.compressed = Bytes{};
}

std::optional<PackedState> StateReceiver::add(ByteView chunk) {
    if (missing_ == 0 || chunk.size() != std::min(missing_, StateSender::chunk_bytes)) {
        throw DecodeError{"a chunk is not the one that is expected"};
    }
    if (keeps_) append(state_.compressed, chunk);
    missing_ -= chunk.size();
    if (missing_ != 0) return std::nullopt;
    return std::exchange(state_, {});
}

}  // namespace instep
