#include <instep/sim/detail/turn.hpp>

namespace instep {

void add_entry(Bytes& turn, const TurnEntry& entry) {
    ByteWriter out{turn, turn.size()};
    out.number(static_cast<std::uint8_t>(static_cast<std::size_t>(entry.kind) * max_seats + entry.seat));
    out.varint(entry.payload.size());
    out.bytes(entry.payload);
}

}  // namespace instep
