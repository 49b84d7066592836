#include "access_control.hpp"

#include <algorithm>
#include <utility>

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"
#include "ticket_signature.hpp"

namespace instep {
namespace {

const Refusal needs_password{Reason::password, "the server needs a password"};

AccessControl::Verdict proved(ByteView secret) {
    return Wiped<Bytes>{Bytes{secret.begin(), secret.end()}};
}

AccessControl::Verdict refused(Reason reason, std::string text) {
    return std::unexpected{Refusal{reason, std::move(text)}};
}

}  // namespace

AccessControl::AccessControl(LobbyOptions options) : options_{std::move(options)} {
    std::ranges::for_each(options_.ticket_keys, check_ticket_key);
    if (!options_.seat_key) return;
    std::ranges::copy(*options_.seat_key, token_key_.begin());
    wipe(*options_.seat_key);
}

AccessControl::~AccessControl() {
    wipe(std::as_writable_bytes(std::span{options_.password}));
    for (std::string& key : options_.ticket_keys) wipe(std::as_writable_bytes(std::span{key}));
}

PasswordOffer AccessControl::begin(Proofs& proofs, const Digest& handshake_hash) const {
    proofs.handshake_hash = handshake_hash;
    if (options_.password.empty()) return {};
    return {proofs.password_exchange.emplace(bytes_of(options_.password), bytes_of(password_channel), handshake_hash)
                .share()};
}

AccessControl::Verdict AccessControl::check(Proofs& proofs, const PasswordProof& proof, const std::string& origin,
                                            LocalTime now) {
    if (!proofs.password_exchange) throw DecodeError{"no password was asked for"};

    // Counted here and not at the greeting, or many connections opened together would get a guess each.
    std::erase_if(guesses_, [now](const auto& entry) { return entry.second.forgotten <= now; });
    const auto known = guesses_.find(origin);
    if (known == guesses_.end() ? guesses_.size() >= Lobby::max_guessers : known->second.wrong >= Lobby::max_guesses) {
        return refused(Reason::password, "too many wrong passwords; try again in a minute");
    }
    const auto result = proofs.password_exchange->finish({proofs.password_exchange->share()}, {proof.share});
    if (!result || !equal_in_constant_time(proof.tag, result->confirmation)) {
        ++guesses_.try_emplace(origin, Guesses{.forgotten = now + Lobby::guess_window}).first->second.wrong;
        return refused(Reason::password, "wrong password");
    }
    proofs.password_exchange.reset();
    return proved(result->key);
}

AccessControl::Verdict AccessControl::check(Proofs& proofs, const TicketProof& proof,
                                            std::chrono::sys_seconds now) const {
    if (proofs.ticket) throw DecodeError{"a second ticket is shown"};
    if (proofs.password_exchange) return std::unexpected{needs_password};
    if (options_.ticket_keys.empty()) {
        return refused(Reason::ticket,
                       "the server has no ticket keys, so it may be a false one; give no ticket to join it");
    }
    for (const std::string& key : options_.ticket_keys) {
        const SecretKey signature = ticket_signature(proof.fields, key);
        if (!equal_in_constant_time(proof.tag, proof_tag(signature, proofs.handshake_hash))) continue;
        try {
            const Wiped<std::string> whole{proof.fields + '.' + to_hex(signature)};
            proofs.ticket = read_ticket(whole, {&key, 1}, now);
        } catch (const Error& error) {
            return refused(Reason::ticket, error.what());
        }
        return proved(signature);
    }
    return refused(Reason::ticket, "the ticket was not signed with this server's key");
}

AccessControl::Verdict AccessControl::check(Proofs& proofs, const SeatProof& proof) const {
    if (proofs.seat_secret) throw DecodeError{"a second seat is claimed"};
    Secret& secret = proofs.seat_secret.emplace();
    if (!open_box(token_key_, proof.token, secret) ||
        !equal_in_constant_time(proof.tag, proof_tag(secret, proofs.handshake_hash))) {
        return std::unexpected{seat_lost_refusal()};
    }
    return proved(secret);
}

std::optional<Refusal> AccessControl::check(const Proofs& proofs, const Hello& hello) const {
    // Another lane for a client that is already in needs no password: the match checks its secret.
    if (hello.link != 0) {
        if (proofs.seat_secret && equal_in_constant_time(*proofs.seat_secret, hello.secret)) return std::nullopt;
        return seat_lost_refusal();
    }
    if (proofs.password_exchange) return needs_password;
    if (options_.ticket_keys.empty()) return std::nullopt;
    if (!proofs.ticket) return Refusal{Reason::ticket, "this server needs a join ticket"};
    if (proofs.ticket->match != hello.match) {
        return Refusal{Reason::ticket, "the ticket is for the match " + quoted(proofs.ticket->match)};
    }
    if (proofs.ticket->spectate_only && !hello.spectate)
        return Refusal{Reason::ticket, "the ticket is only for watching"};
    return std::nullopt;
}

}  // namespace instep
