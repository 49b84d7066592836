#include "cpace.hpp"

#include <algorithm>
#include <string_view>

#include <instep/sim/detail/byte_io.hpp>

#include "text.hpp"

namespace instep {
namespace {

constexpr std::size_t hash_block_bytes = 128;
constexpr std::size_t max_length_bytes = 10;

/// The draft's `lv_cat`: each part behind its length.
Wiped<Bytes> with_lengths(ByteViews parts) {
    std::size_t room = 0;
    for (const ByteView part : parts) room += max_length_bytes + part.size();
    Wiped<Bytes> joined{Bytes(room)};
    {
        ByteWriter out{joined};
        for (const ByteView part : parts) {
            out.varint(part.size());
            out.bytes(part);
        }
    }
    return joined;
}

SecretKey generator(ByteView password, ByteView channel, ByteView session) {
    const ByteView domain = bytes_of("CPaceRistretto255");
    // The padding leaves nothing else in the block of the hash that holds the password.
    const std::size_t used = with_lengths({domain, password}).size() + 1;
    const Bytes padding(hash_block_bytes - std::min(used, hash_block_bytes));
    return ristretto_from_hash(sha512({with_lengths({domain, password, padding, channel, session})}));
}

}  // namespace

Cpace::Cpace(ByteView password, ByteView channel, ByteView session, const SecretKey& scalar)
    : session_{session.begin(), session.end()}, scalar_{scalar} {
    std::ranges::copy(ristretto_multiply(scalar, generator(password, channel, session)).value(), share_.begin());
}

std::optional<Cpace::Result> Cpace::finish(const Message& initiator, const Message& responder) const {
    const auto shared = ristretto_multiply(scalar_, initiator.share == share_ ? responder.share : initiator.share);
    if (!shared) return std::nullopt;
    const auto response = with_lengths({responder.share, responder.associated});
    Result result{sha512({with_lengths({bytes_of("CPaceRistretto255_ISK"), session_, *shared}),
                          with_lengths({initiator.share, initiator.associated}), response})};
    std::ranges::copy(hmac_sha256(sha512({bytes_of("CPaceMac"), session_, result.key}), {response}),
                      result.confirmation.begin());
    return result;
}

}  // namespace instep
