#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "secure_channel.hpp"

namespace instep {

/// What a client can prove. Each part may be empty.
struct Credentials {
    Wiped<std::string> password;
    Wiped<std::string> ticket;
    std::optional<Secret> earlier_secret;
    /// From the handshake that gave the seat. A hello that names a link needs this, and uses none of the others.
    Bytes seat_token;
};

/// The handshake succeeded.
struct Accepted {
    Accept accept;
    std::shared_ptr<SecureChannel> channel;
    /// What came behind it.
    Bytes rest;
    /// Empty if the hello named a link.
    Bytes seat_token;
};

/// Empty while the handshake goes on.
using HandshakeOutcome = std::optional<std::variant<Accepted, Refusal>>;

/// The client's side of one connection's handshake. The hello leaves under a key that has every secret in it, so a
/// server that lacks one can neither read the hello nor answer it.
class ClientHandshake {
public:
    static constexpr std::size_t max_ticket_bytes = 1536;

    /// `content` gives the game's encoded content. It is called only if the server's differs.
    ClientHandshake(Hello hello, Credentials credentials, std::function<Bytes()> content);

    /// The caller removes what it sends.
    [[nodiscard]] Bytes& unsent() { return channel_->unsent(); }
    [[nodiscard]] bool has_sent_hello() const { return has_sent_hello_; }

    /// Takes any slice of the connection's bytes. Throws `DecodeError` if the other end does not speak the protocol.
    [[nodiscard]] HandshakeOutcome receive(ByteView bytes);

private:
    [[nodiscard]] HandshakeOutcome read(HandshakeMessage message);
    /// For a message that only a server which has all the secrets can send.
    [[nodiscard]] HandshakeOutcome read_answer(HandshakeMessage message);
    [[nodiscard]] HandshakeOutcome send_hello(const PasswordOffer& offer);
    [[nodiscard]] std::optional<Refusal> prove_password(const PasswordOffer& offer);
    [[nodiscard]] std::optional<Refusal> prove_ticket();
    void prove(const HandshakeMessage& proof, ByteView secret);
    [[nodiscard]] Digest tag_for(ByteView secret) const { return proof_tag(secret, channel_->keys().handshake_hash); }

    Hello hello_;
    Credentials credentials_;
    std::function<Bytes()> content_;
    Noise noise_{noise_prologue()};
    std::shared_ptr<SecureChannel> channel_ = std::make_shared<SecureChannel>();
    /// The secrets of the proofs that the server has yet to accept.
    std::deque<Wiped<Bytes>> unproved_;
    Bytes new_token_;
    bool has_sent_hello_ = false;
    int content_queries_ = 0;
};

}  // namespace instep
