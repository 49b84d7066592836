#include <instep/server/ticket.hpp>

#include <algorithm>
#include <charconv>

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/error.hpp>

#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "ticket_signature.hpp"

namespace instep {
namespace {

constexpr std::string_view format_tag = "instep1";
/// The signature covers the tag, so nobody can turn one kind into the other.
constexpr std::string_view spectator_tag = "instep1-spectate";

void check_limits(const Ticket& ticket) {
    const std::string name_limit = " must be at most " + std::to_string(max_name_bytes) + " bytes of UTF-8";
    if (!is_valid_name(ticket.match)) throw Error{"a ticket's match name" + name_limit};
    if (ticket.player_id.empty()) throw Error{"a ticket needs a player id"};
    if (!is_valid_name(ticket.player_id)) throw Error{"a ticket's player id" + name_limit};
    if (ticket.data.size() > max_player_data_bytes) {
        throw Error{"a ticket's data must be at most " + std::to_string(max_player_data_bytes) + " bytes"};
    }
}

/// Takes the dotted fields of a ticket one at a time.
class FieldReader {
public:
    explicit FieldReader(std::string_view text) : rest_{text} {}

    std::string_view word() {
        const std::size_t dot = rest_.find('.');
        if (dot == std::string_view::npos) malformed();
        const std::string_view field = rest_.substr(0, dot);
        rest_.remove_prefix(dot + 1);
        return field;
    }

    std::string hex() { return decode(word()); }

    std::int64_t number() {
        const std::string_view digits = word();
        std::int64_t value = 0;
        const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc{} || stop != digits.data() + digits.size()) malformed();
        return value;
    }

    [[nodiscard]] std::string last_hex() const { return decode(rest_); }

    [[noreturn]] static void malformed() { throw Error{"the ticket is malformed"}; }

private:
    static std::string decode(std::string_view digits) {
        const std::optional<Bytes> bytes = from_hex(digits);
        if (!bytes) malformed();
        return std::string{text_of(*bytes)};
    }

    std::string_view rest_;
};

}  // namespace

void check_ticket_key(std::string_view key) {
    if (key.size() >= min_ticket_key_bytes) return;
    throw Error{"a ticket key must be at least " + std::to_string(min_ticket_key_bytes) +
                " characters; `openssl rand -hex 32` makes one"};
}

std::string issue_ticket(const Ticket& ticket, std::string_view key) {
    check_ticket_key(key);
    check_limits(ticket);
    std::string body{ticket.spectate_only ? spectator_tag : format_tag};
    for (const std::string& field : {ticket.match, ticket.player_id, ticket.data}) {
        body.append(".").append(to_hex(bytes_of(field)));
    }
    body.append(".").append(std::to_string(ticket.expires.time_since_epoch().count()));
    return body + "." + to_hex(ticket_signature(body, key));
}

Ticket read_ticket(std::string_view text, std::span<const std::string> keys, std::chrono::sys_seconds now) {
    FieldReader fields{text};
    const std::string_view tag = fields.word();
    if (tag != format_tag && tag != spectator_tag) FieldReader::malformed();
    Ticket ticket{.spectate_only = tag == spectator_tag};
    ticket.match = fields.hex();
    ticket.player_id = fields.hex();
    ticket.data = fields.hex();
    ticket.expires = std::chrono::sys_seconds{std::chrono::seconds{fields.number()}};
    const std::string signature = fields.last_hex();

    const std::string_view body = text.substr(0, text.rfind('.'));
    const auto signed_it = [&](const std::string& key) {
        return equal_in_constant_time(ticket_signature(body, key), bytes_of(signature));
    };
    if (std::ranges::none_of(keys, signed_it)) throw Error{"the ticket was not signed with this server's key"};
    if (now >= ticket.expires) throw Error{"the ticket has expired"};
    check_limits(ticket);
    return ticket;
}

}  // namespace instep
