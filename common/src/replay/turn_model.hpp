#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <instep/sim/detail/turn.hpp>

#include "bit_coder.hpp"

namespace instep::detail {

/// What a replay's writer and reader have both learnt about its turns since the last keyframe.
class TurnModel {
public:
    void write(BitEncoder& coder, ByteView turn);
    /// Replaces `turn`. Throws `DecodeError` if the bits run out or the turn is too long.
    void read(BitDecoder& coder, Bytes& turn);

private:
    /// Odds for a byte, top bit first, each bit in the context of those above it.
    using ByteOdds = std::array<Odds, 256>;

    /// For one place in a payload.
    struct Place {
        /// By whether a bit has risen in this payload, and whether this byte was 0.
        std::array<Odds, 4> changed;
        /// By bit; then by its old value, whether the same bit rose in an earlier byte, and whether a lower one
        /// changed.
        std::array<std::array<Odds, 8>, 8> flipped;
    };

    /// Later bytes of a payload share the last place.
    static constexpr std::size_t places = 32;

    // These code a known value when given an encoder, and return the unknown one when given a decoder.
    bool code_more(auto& coder, std::size_t entries_so_far, bool more);
    static std::uint8_t code_byte(auto& coder, ByteOdds& odds, std::size_t byte);
    StoredEntry code_entry(auto& coder, const StoredEntry& entry);
    void code_payload(auto& coder, ByteView known, Bytes& payload);

    std::array<Odds, 4> more_;
    ByteOdds head_;
    Odds resized_;
    std::array<ByteOdds, 2> size_;
    std::array<Place, places> places_;
    /// The last payload that had each head.
    std::array<Bytes, 256> payloads_;
};

}  // namespace instep::detail
