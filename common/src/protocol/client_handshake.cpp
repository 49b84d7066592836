#include "client_handshake.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "content_search.hpp"
#include "cpace.hpp"
#include "text.hpp"

namespace instep {
namespace {

/// Enough to find one byte in 32 GiB.
constexpr int max_content_queries = 5;
constexpr std::size_t max_token_bytes = 256;

template <class Expected>
Expected& expect(HandshakeMessage& message, const char* otherwise) {
    if (auto* expected = std::get_if<Expected>(&message)) return *expected;
    throw DecodeError{otherwise};
}

}  // namespace

ClientHandshake::ClientHandshake(Hello hello, Credentials credentials, std::function<Bytes()> content)
    : hello_{std::move(hello)}, credentials_{std::move(credentials)}, content_{std::move(content)} {
    channel_->write(Greeting{.noise = noise_.write_first()});
}

HandshakeOutcome ClientHandshake::receive(ByteView bytes) {
    channel_->feed(bytes);
    while (const std::optional<ByteView> body = channel_->read()) {
        if (HandshakeOutcome outcome = read(decode_handshake(*body))) return outcome;
    }
    return std::nullopt;
}

HandshakeOutcome ClientHandshake::read(HandshakeMessage message) {
    if (auto* refusal = std::get_if<Refusal>(&message)) return std::move(*refusal);
    if (!channel_->has_started()) {
        noise_.read_second(expect<GreetingReply>(message, "it did not answer the greeting").noise);
        channel_->start(noise_.split());
        return std::nullopt;
    }
    if (!has_sent_hello_) return send_hello(expect<PasswordOffer>(message, "it did not say whether it has a password"));
    if (unproved_.empty()) return read_answer(std::move(message));
    expect<Proved>(message, "it did not prove that it knows the password, the ticket or the seat");
    channel_->mix_into_receiving(unproved_.front());
    unproved_.pop_front();
    return std::nullopt;
}

HandshakeOutcome ClientHandshake::read_answer(HandshakeMessage message) {
    if (const auto* query = std::get_if<ContentQuery>(&message)) {
        if (++content_queries_ > max_content_queries) throw DecodeError{"it keeps asking about the content"};
        channel_->write(hash_content(content_(), *query));
        return std::nullopt;
    }
    if (auto* seat = std::get_if<SeatToken>(&message)) {
        if (seat->token.size() > max_token_bytes) throw DecodeError{"its token is too long"};
        new_token_ = std::move(seat->token);
        return std::nullopt;
    }
    const Accept& accept = expect<Accept>(message, "it did not answer the hello");
    if (accept.link == 0) throw DecodeError{"it named no link"};
    return Accepted{accept, channel_, channel_->take_unread(), std::move(new_token_)};
}

HandshakeOutcome ClientHandshake::send_hello(const PasswordOffer& offer) {
    if (hello_.link != 0) {
        const Digest tag = tag_for(hello_.secret);
        prove(SeatProof{credentials_.seat_token, tag}, hello_.secret);
    } else {
        if (auto refusal = prove_password(offer)) return *refusal;
        if (auto refusal = prove_ticket()) return *refusal;
        if (credentials_.earlier_secret) hello_.earlier_proof = tag_for(*credentials_.earlier_secret);
    }
    channel_->write(hello_);
    has_sent_hello_ = true;
    return std::nullopt;
}

std::optional<Refusal> ClientHandshake::prove_password(const PasswordOffer& offer) {
    if (credentials_.password.empty()) {
        // Trying the empty password would use up one of this address's guesses.
        if (offer.share) return Refusal{Reason::password, "the server needs a password"};
        return std::nullopt;
    }
    if (!offer.share) {
        return Refusal{Reason::password, "the server has no password, so it may be a false one; give none to join it"};
    }
    const Cpace cpace{bytes_of(credentials_.password), bytes_of(password_channel), channel_->keys().handshake_hash};
    const std::optional<Cpace::Result> result = cpace.finish({*offer.share}, {cpace.share()});
    if (!result) throw DecodeError{"its share of the password exchange is invalid"};
    prove(PasswordProof{cpace.share(), result->confirmation}, result->key);
    return std::nullopt;
}

std::optional<Refusal> ClientHandshake::prove_ticket() {
    const std::string_view ticket = credentials_.ticket;
    if (ticket.empty()) return std::nullopt;
    const std::size_t dot = ticket.rfind('.');
    const Wiped<Bytes> signature{from_hex(ticket.substr(dot + 1)).value_or(Bytes{})};
    // Whatever else follows the signature, none of it may leave as part of the fields.
    if (std::ranges::count(ticket, '.') != 5 || signature.size() != sizeof(Digest)) {
        return Refusal{Reason::ticket, "the ticket is malformed"};
    }
    prove(TicketProof{std::string{ticket.substr(0, dot)}, tag_for(signature)}, signature);
    return std::nullopt;
}

void ClientHandshake::prove(const HandshakeMessage& proof, ByteView secret) {
    channel_->write(proof);
    channel_->mix_into_sending(secret);
    unproved_.emplace_back().assign(secret.begin(), secret.end());
}

}  // namespace instep
