#include "datagram_lane.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/error.hpp>

#include "text.hpp"

namespace instep {
namespace {

/// With nothing to carry, a datagram goes out this often, to show that the path works.
constexpr Duration heartbeat_interval = std::chrono::milliseconds{100};
constexpr Duration silence = 5 * heartbeat_interval;

SecretKey datagram_key(const SecretKey& record_key) {
    return hkdf(record_key, bytes_of("instep datagrams")).second;
}

}  // namespace

std::optional<DatagramId> datagram_id(ByteView datagram) {
    if (datagram.size() < sizeof(DatagramId)) return std::nullopt;
    return ByteReader{datagram}.number<DatagramId>();
}

DatagramLane::DatagramLane(Link& link, const ChannelKeys& keys)
    : link_{link},
      id_{datagram_id(keys.handshake_hash).value()},
      sending_key_{datagram_key(keys.sending)},
      receiving_key_{datagram_key(keys.receiving)} {}

ByteView DatagramLane::write(std::size_t allowance, LocalTime now) {
    const std::uint64_t news = link_.sent() - std::exchange(offered_, link_.sent());
    // If the new bytes do not all fit, the receiver could not use those that do.
    const bool carries = news > 0 && news <= allowance;
    const bool has_changed = std::exchange(allowance_, allowance) != allowance;
    if (!carries && !has_changed && (allowance == 0 || now < next_heartbeat_)) return {};
    next_heartbeat_ = now + heartbeat_interval;

    const StreamPart part = link_.newest_unacknowledged(carries ? allowance : 0);
    {
        ByteWriter plain{plain_};
        plain.varint(allowance);
        plain.varint(part.offset);
        plain.bytes(part.bytes);
        ByteWriter head{datagram_};
        head.number(id_);
        head.varint(++written_);
    }
    encrypt(sending_key_, written_, {}, plain_, datagram_);
    return datagram_;
}

bool DatagramLane::read(ByteView datagram, LocalTime now) {
    try {
        ByteReader head{datagram};
        if (head.number<DatagramId>() != id_) return false;
        const std::uint64_t number = head.varint();
        if (number <= newest_read_ || !decrypt(receiving_key_, number, {}, head.rest(), plain_)) return false;
        newest_read_ = number;

        ByteReader plain{plain_};
        their_allowance_ = static_cast<std::size_t>(std::min<std::uint64_t>(plain.varint(), max_allowance));
        const std::uint64_t offset = plain.varint();
        link_.receive({offset, plain.rest()}, now);
        last_heard_ = now;
        return true;
    } catch (const DecodeError&) {
        return false;
    }
}

std::size_t DatagramLane::their_allowance(LocalTime now) const {
    return now - silence < last_heard_ ? their_allowance_ : 0;
}

}  // namespace instep
