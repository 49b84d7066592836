#pragma once

#include <optional>

#include "crypto.hpp"

namespace instep {

/// One party's run of CPace over ristretto255 and SHA-512, in the initiator-responder setting of
/// draft-irtf-cfrg-cpace-21. Two parties get the same key only if they have the same password. Whoever runs it with a
/// wrong one has tested that guess, and learns nothing about any other.
class Cpace {
public:
    struct Message {
        GroupElement share{};
        ByteView associated;
    };

    struct Result {
        /// The draft's ISK.
        WideKey key{};
        /// The tag by which the responder shows that it has the key.
        Digest confirmation{};
    };

    Cpace(ByteView password, ByteView channel, ByteView session, const SecretKey& scalar = random_ristretto_scalar());

    [[nodiscard]] const GroupElement& share() const { return share_; }

    /// One of the messages has this party's share. Empty if the other's share is invalid.
    [[nodiscard]] std::optional<Result> finish(const Message& initiator, const Message& responder) const;

private:
    Bytes session_;
    SecretKey scalar_;
    GroupElement share_{};
};

}  // namespace instep
