#include <instep/common/transfer.hpp>

#include <algorithm>
#include <utility>

#include <instep/common/compress.hpp>
#include <instep/common/job.hpp>
#include <instep/sim/error.hpp>

namespace instep {

Bytes PackedState::unpack() const {
    return decompress(compressed, size);
}

std::shared_future<PackedState> pack_state(JobRunner& jobs, std::shared_ptr<const Bytes> snapshot) {
    return start_job(jobs, [snapshot = std::move(snapshot)] {
        return PackedState{snapshot->size(), compress(*snapshot)};
    });
}

bool StateSender::send_some(Link& link, std::size_t window) {
    if (!is_done(state_)) return false;
    const PackedState& state = state_.get();
    while (sent_ < state.compressed.size() && link.sent() - link.acknowledged() < window) {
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
