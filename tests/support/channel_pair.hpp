#pragma once

#include <memory>

#include "protocol/secure_channel.hpp"

namespace instep::test {

/// Both ends of a connection whose key exchange is done.
struct ChannelPair {
    ChannelPair() {
        Noise initiator{{}};
        Noise responder{{}};
        responder.read_first(initiator.write_first());
        initiator.read_second(responder.write_second());
        client->start(initiator.split());
        server->start(responder.split());
    }

    std::shared_ptr<SecureChannel> client = std::make_shared<SecureChannel>();
    std::shared_ptr<SecureChannel> server = std::make_shared<SecureChannel>();
};

/// The records that carry `bytes`.
inline Bytes sealed(SecureChannel& channel, ByteView bytes) {
    channel.write_stream(bytes);
    return std::exchange(channel.unsent(), {});
}

}  // namespace instep::test
