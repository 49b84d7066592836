#include "dialer.hpp"

#include <instep/sim/detail/encode.hpp>
#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {

Dialer::Dialer(const Rules& rules, const SessionOptions& options, SessionHost& host, Transport& transport)
    : rules_{rules},
      host_{host},
      transport_{transport},
      hello_{.game = rules.info().identity,
             .build = rules.info().build,
             .match = options.match,
             .name = options.name,
             .spectate = options.spectate,
             .settings = options.settings},
      credentials_{
          .password = {options.password}, .ticket = {options.ticket}, .earlier_secret = options.earlier_secret} {
    if (!is_valid_name(options.name)) throw Error{"a player's name must be at most 64 bytes of UTF-8"};
    if (!is_valid_name(options.match)) throw Error{"a match's name must be at most 64 bytes of UTF-8"};
    if (options.ticket.size() > ClientHandshake::max_ticket_bytes) throw Error{"the ticket is too long"};
    if (encode(options.settings).size() > max_asked_settings_bytes) throw Error{"the settings take over 512 bytes"};
    random_bytes(hello_.secret);
}

Dialer::~Dialer() {
    hang_up();
    wipe(hello_.secret);
}

void Dialer::dial(std::uint32_t link, Duration patience, LocalTime now) {
    hello_.link = link;
    attempt_.emplace(Attempt{.connection = ++last_connection_,
                             .patience = patience,
                             .deadline = now + patience,
                             .handshake = {hello_, credentials_, [this] { return rules_.described_content().bytes; }}});
    host_.open(last_connection_);
}

void Dialer::opened(Duration extra_patience, LocalTime now) {
    attempt_->is_open = true;
    attempt_->deadline = now + attempt_->patience + extra_patience;
    flush();
}

HandshakeOutcome Dialer::receive(ByteView bytes, LocalTime now) {
    const bool had_sent_hello = attempt_->handshake.has_sent_hello();
    HandshakeOutcome outcome = attempt_->handshake.receive(bytes);
    if (!outcome) {
        if (attempt_->handshake.has_sent_hello() && !had_sent_hello) attempt_->deadline = now + attempt_->patience;
        flush();
    } else if (const auto* accepted = std::get_if<Accepted>(&*outcome)) {
        if (hello_.link == 0) credentials_.seat_token = accepted->seat_token;
        attempt_.reset();
    }
    return outcome;
}

void Dialer::flush() {
    if (is_open()) send_some(transport_, attempt_->connection, attempt_->handshake.unsent());
}

void Dialer::hang_up() {
    if (attempt_) transport_.close(attempt_->connection);
    attempt_.reset();
}

}  // namespace instep
