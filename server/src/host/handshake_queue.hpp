#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <unordered_map>
#include <utility>

#include <instep/common/transport.hpp>

#include "match/rate_limit.hpp"
#include "net/event_loop.hpp"
#include "os/clock.hpp"

namespace instep {

/// A handshake costs as much as twenty clients' ticks, and anyone may ask for one. This keeps handshakes to a quarter
/// of a thread, in slices too short to delay a tick. What is over that waits its turn. Use it on its strand.
class HandshakeQueue {
public:
    using Handler = std::function<void(ConnectionId connection, ByteView bytes)>;

    HandshakeQueue(const Strand& strand, Handler handle)
        : handle_{std::move(handle)}, timer_{strand, [this] { resume(); }} {}

    /// Handles the bytes now if it can.
    void add(ConnectionId connection, ByteView bytes) {
        if (order_.empty() && budget_.can_spend(local_now())) return handle(connection, bytes);
        const auto [waiting, is_new] = waiting_.try_emplace(connection);
        if (is_new) order_.push_back(connection);
        append(waiting->second, bytes.first(std::min(bytes.size(), max_waiting_bytes - waiting->second.size())));
        if (is_new && order_.size() == 1) timer_.set(local_now() + rest);
    }

    void lift_limit_until(LocalTime time) { unlimited_until_ = time; }

    /// Drops what the connection has waiting.
    void forget(ConnectionId connection) { waiting_.erase(connection); }

private:
    /// No honest client sends as much without an answer. The rest is dropped, and the handshake then fails.
    static constexpr std::size_t max_waiting_bytes = 4096;
    static constexpr std::chrono::microseconds slice{250};
    static constexpr int share = 4;
    static constexpr Duration rest = (share - 1) * slice;
    /// A longer call was interrupted, or was the first to read the game's content.
    static constexpr Duration longest_charge = 4 * slice;

    void handle(ConnectionId connection, ByteView bytes) {
        const LocalTime began = local_now();
        handle_(connection, bytes);
        if (began < unlimited_until_) return;
        budget_.spend(began, std::min(local_now() - began, longest_charge) / std::chrono::microseconds{1});
    }

    void resume() {
        for (const LocalTime began = local_now(); !order_.empty() && budget_.can_spend(began); order_.pop_front()) {
            if (const auto waiting = waiting_.extract(order_.front())) handle(waiting.key(), waiting.mapped());
        }
        if (!order_.empty()) timer_.set(local_now() + rest);
    }

    Handler handle_;
    /// In microseconds of work.
    RateLimit budget_{slice.count(), std::chrono::microseconds{share}};
    LocalTime unlimited_until_ = LocalTime::min();
    std::deque<ConnectionId> order_;
    std::unordered_map<ConnectionId, Bytes> waiting_;
    Timer timer_;
};

}  // namespace instep
