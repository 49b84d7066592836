#include "dialer.hpp"
#include "protocol/content_search.hpp"

#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/crypto.hpp"
#include "protocol/messages.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

/// Enough to find one byte in 32 GiB.
constexpr int max_content_queries = 5;

}  // namespace

Dialer::Dialer(const Rules& rules, const SessionOptions& options, SessionHost& host, Transport& transport)
    : rules_{rules},
      host_{host},
      transport_{transport},
      hello_{.game = rules.info().identity,
             .build = rules.info().build,
             .match = options.match,
             .name = options.name,
             .spectate = options.spectate,
             .ticket = options.ticket,
             .earlier_secret = options.earlier_secret},
      password_{options.password} {
    if (!is_valid_name(options.name)) throw Error{"a player's name must be at most 64 bytes of UTF-8"};
    if (!is_valid_name(options.match)) throw Error{"a match's name must be at most 64 bytes of UTF-8"};
    if (frame_message(hello_).size() > max_hello_bytes) throw Error{"the ticket is too long"};
    random_bytes(hello_.secret);
}

void Dialer::dial(std::uint32_t link, Duration patience, LocalTime now) {
    hello_.link = link;
    attempt_ = Attempt{
        .connection = ++last_connection_, .patience = patience, .deadline = now + patience, .frames = FrameReader{}};
    host_.open(last_connection_);
}

void Dialer::opened(Duration extra_patience, LocalTime now) {
    attempt_->is_open = true;
    attempt_->deadline = now + attempt_->patience + extra_patience;
    send(hello_);
}

DialOutcome Dialer::receive(ByteView bytes) {
    attempt_->frames.feed(bytes);
    while (const auto frame = attempt_->frames.next()) {
        if (frame->kind != FrameKind::control) throw DecodeError{"it did not answer the hello"};
        Message message = decode_message(frame->body);
        if (auto* refusal = std::get_if<Refusal>(&message)) return std::move(*refusal);
        if (const auto* accept = std::get_if<Accept>(&message)) {
            if (accept->link == 0) throw DecodeError{"it named no link"};
            Accepted accepted{attempt_->connection, accept->link};
            append(accepted.leftover, attempt_->frames.unread());
            attempt_.reset();
            return accepted;
        }
        if (const auto* query = std::get_if<ContentQuery>(&message)) {
            if (++attempt_->content_queries > max_content_queries)
                throw DecodeError{"it keeps asking about the content"};
            send(hash_content(rules_.described_content().bytes, *query));
            continue;
        }
        const auto* challenge = std::get_if<Challenge>(&message);
        if (challenge == nullptr) throw DecodeError{"it did not answer the hello"};
        // Sending a proof of the empty password would use up one of this address's guesses.
        if (password_.empty()) return Refusal{Reason::password, "the server needs a password"};
        send(Proof{password_proof(password_, challenge->nonce)});
    }
    return std::nullopt;
}

void Dialer::send(const Message& message) {
    append(attempt_->unsent, frame_message(message));
    flush();
}

void Dialer::flush() {
    if (attempt_) send_some(transport_, attempt_->connection, attempt_->unsent);
}

void Dialer::hang_up() {
    if (attempt_) transport_.close(attempt_->connection);
    attempt_.reset();
}

}  // namespace instep
