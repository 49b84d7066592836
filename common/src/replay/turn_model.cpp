#include "turn_model.hpp"

#include <algorithm>

#include <instep/sim/error.hpp>

namespace instep::detail {

bool TurnModel::code_more(auto& coder, std::size_t entries_so_far, bool more) {
    return coder.code(more_[std::min(entries_so_far, more_.size() - 1)], more);
}

std::uint8_t TurnModel::code_byte(auto& coder, ByteOdds& odds, std::size_t byte) {
    unsigned node = 1;
    for (unsigned mask = 0x80; mask != 0; mask >>= 1U) {
        node = 2 * node + (coder.code(odds[node], (byte & mask) != 0) ? 1 : 0);
    }
    return static_cast<std::uint8_t>(node);
}

/// A key that goes down sets one bit among those held and the same bit among those pressed, so `risen` all but
/// settles the second. It needs no knowledge of the input's type.
void TurnModel::code_payload(auto& coder, ByteView known, Bytes& payload) {
    unsigned risen = 0;
    for (std::size_t index = 0; index < payload.size(); ++index) {
        Place& place = places_[std::min(index, places - 1)];
        const auto old = std::to_integer<unsigned>(payload[index]);
        const unsigned known_flips = index < known.size() ? old ^ std::to_integer<unsigned>(known[index]) : 0;
        if (!coder.code(place.changed[(risen != 0 ? 2 : 0) + (old == 0 ? 1 : 0)], known_flips != 0)) continue;

        unsigned flips = 0;
        for (unsigned bit = 0; bit < 8; ++bit) {
            const unsigned context = 4 * (old >> bit & 1U) + 2 * (risen >> bit & 1U) + (flips != 0 ? 1 : 0);
            if (coder.code(place.flipped[bit][context], (known_flips >> bit & 1U) != 0)) flips |= 1U << bit;
        }
        payload[index] = static_cast<std::byte>(old ^ flips);
        risen |= flips & ~old;
    }
}

StoredEntry TurnModel::code_entry(auto& coder, const StoredEntry& entry) {
    const std::uint8_t head = code_byte(coder, head_, entry.head);
    Bytes& payload = payloads_[head];
    if (coder.code(resized_, entry.payload.size() != payload.size())) {
        const std::size_t low = code_byte(coder, size_[0], entry.payload.size());
        const std::size_t high = code_byte(coder, size_[1], entry.payload.size() >> 8U);
        payload.resize(high << 8U | low);
    }
    code_payload(coder, entry.payload, payload);
    return {head, payload};
}

void TurnModel::write(BitEncoder& coder, ByteView turn) {
    if (turn.size() > max_turn_bytes) throw Error{"a turn is longer than 60 KiB"};
    std::size_t entries = 0;
    for (TurnReader reader{turn}; const auto entry = reader.next_stored(); ++entries) {
        code_more(coder, entries, true);
        code_entry(coder, *entry);
    }
    code_more(coder, entries, false);
}

void TurnModel::read(BitDecoder& coder, Bytes& turn) {
    turn.clear();
    for (std::size_t entries = 0; code_more(coder, entries, false); ++entries) {
        add_stored_entry(turn, code_entry(coder, {}));
        if (turn.size() > max_turn_bytes) fail_to_decode("a turn is longer than 60 KiB");
    }
}

}  // namespace instep::detail
