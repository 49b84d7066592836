#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include <instep/server/match.hpp>
#include <instep/sim/game_rules.hpp>

namespace instep {

class MatchMailbox;

/// A match as it was at one moment.
struct MatchInspection {
    MatchStatus status;
    std::vector<ClientInfo> clients;
};

/// Acts on one match of a server, from any thread. It is cheap to copy, and may outlive the match and the server.
///
/// Calls return at once, and take effect in order between two ticks. Their futures may be ignored. A future throws
/// `Error` if its call could not be done, as when the match is over. Never wait for one in a step or a log sink.
class AnyMatchHandle {
public:
    explicit AnyMatchHandle(std::shared_ptr<MatchMailbox> mailbox) : mailbox_{std::move(mailbox)} {}

    [[nodiscard]] const std::string& name() const;
    /// Tells apart the matches that have had one name. It stays the same when the server restarts.
    [[nodiscard]] const std::string& id() const;

    // NOLINTBEGIN(modernize-use-nodiscard)
    /// `client` is a `ClientInfo::number`. It is shown `reason`, and may join again unless `on_admit` refuses it.
    std::future<void> kick(std::uint64_t client, std::string reason) const;
    std::future<void> pause() const;
    std::future<void> resume() const;
    std::future<void> end() const;
    // NOLINTEND(modernize-use-nodiscard)

    /// Its last tick, for `store_match` or `MatchSetup::saved`.
    [[nodiscard]] std::future<SavedMatch> save() const;
    [[nodiscard]] std::future<MatchInspection> inspect() const;

protected:
    [[nodiscard]] std::future<void> send_encoded(Bytes command) const;
    /// Throws `Error` unless the match is of this kind of rules.
    void require_rules(const std::type_info& type) const;

private:
    std::shared_ptr<MatchMailbox> mailbox_;
};

/// `AnyMatchHandle` with the game's own types.
template <class G>
class MatchHandle : public AnyMatchHandle {
public:
    /// Throws `Error` if the match is of another game.
    explicit MatchHandle(AnyMatchHandle match) : AnyMatchHandle{std::move(match)} {
        require_rules(typeid(GameRules<G>));
    }

    /// Puts the command in the next turn, where `step.commands()` has it.
    template <class Command = CommandOf<G>>
    std::future<void> send(const Command& command) const {  // NOLINT(modernize-use-nodiscard)
        if constexpr (detail::HasCommand<G>) {
            const CommandOf<G>& whole = command;
            return send_encoded(encode(whole));
        } else {
            static_assert(detail::allowed<Command>,
                          "Instep: to take commands, a game names a `Command` and its step takes a "
                          "`Step<Input, Effect, Command>`.");
            return {};
        }
    }
};

}  // namespace instep
