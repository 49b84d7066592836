#include <instep/sim/detail/turn.hpp>

namespace instep {

void add_entry(Bytes& turn, const TurnEntry& entry) {
    if (entry.kind != EntryKind::command) {
        const auto head = static_cast<std::uint8_t>(static_cast<std::size_t>(entry.kind) * max_seats + entry.seat);
        return add_stored_entry(turn, {head, entry.payload});
    }
    Bytes marked{std::byte{0}};
    append(marked, entry.payload);
    add_stored_entry(turn, {StoredEntry::command_head, marked});
}

void add_stored_entry(Bytes& turn, const StoredEntry& entry) {
    ByteWriter out{turn, turn.size()};
    out.number(entry.head);
    out.varint(entry.payload.size());
    out.bytes(entry.payload);
}

}  // namespace instep
