#pragma once

#include <chrono>
#include <expected>
#include <map>
#include <optional>
#include <string>

#include <instep/server/lobby.hpp>
#include <instep/server/ticket.hpp>

#include "protocol/cpace.hpp"
#include "protocol/handshake_messages.hpp"

namespace instep {

/// What one connection has proved so far.
struct Proofs {
    Digest handshake_hash{};
    /// Set while a password is needed and not yet proved.
    std::optional<Cpace> password_exchange;
    std::optional<Ticket> ticket;
    std::optional<Secret> seat_secret;
};

/// Checks what clients prove against the server's password and keys.
class AccessControl {
public:
    /// The secret that both ends have now shown, or why the client is refused.
    using Verdict = std::expected<Wiped<Bytes>, Refusal>;

    /// Throws `Error` for a ticket key that is too short.
    explicit AccessControl(LobbyOptions options);
    AccessControl(const AccessControl&) = delete;
    AccessControl& operator=(const AccessControl&) = delete;
    ~AccessControl();

    [[nodiscard]] PasswordOffer begin(Proofs& proofs, const Digest& handshake_hash) const;

    /// Each adds to `proofs`, and throws `DecodeError` for a proof that is out of turn.
    [[nodiscard]] Verdict check(Proofs& proofs, const PasswordProof& proof, const std::string& origin, LocalTime now);
    [[nodiscard]] Verdict check(Proofs& proofs, const TicketProof& proof, std::chrono::sys_seconds now) const;
    [[nodiscard]] Verdict check(Proofs& proofs, const SeatProof& proof) const;

    /// Empty if the proofs are enough for what the hello asks.
    [[nodiscard]] std::optional<Refusal> check(const Proofs& proofs, const Hello& hello) const;

    [[nodiscard]] SeatToken token_for(const Secret& secret) const { return {seal_box(token_key_, secret)}; }

private:
    struct Guesses {
        int wrong = 0;
        LocalTime forgotten;
    };

    LobbyOptions options_;
    SecretKey token_key_ = random_key();
    std::map<std::string, Guesses> guesses_;
};

}  // namespace instep
