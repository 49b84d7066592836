#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include <instep/common/log.hpp>
#include <instep/server/detail/match_handle.hpp>

namespace instep {

/// Someone who has passed the password, the ticket and the bans.
struct Newcomer : Identity {
    /// An IPv4 address, or an IPv6 /64.
    std::string address;
    bool wants_to_watch = false;
};

/// What `on_admit` answers.
struct Decision {
    /// As the newcomer asked.
    [[nodiscard]] static Decision admit() { return {}; }
    /// A player gets this seat, or is refused if someone has it.
    [[nodiscard]] static Decision seat(Seat number) { return {std::nullopt, number, false}; }
    [[nodiscard]] static Decision spectate() { return {std::nullopt, std::nullopt, true}; }
    /// The newcomer is shown `reason`.
    [[nodiscard]] static Decision refuse(std::string reason) { return {std::move(reason), std::nullopt, false}; }

    std::optional<std::string> refusal;
    std::optional<Seat> only_seat;
    bool must_watch = false;
};

/// A player has named a match that does not exist.
struct MatchRequest {
    std::string match;
    /// As `AnyMatchHandle::id` will give it.
    std::string id;
    Newcomer creator;
    /// What the creator asked for. The server allows all of it, and the setup has it already.
    std::vector<Setting> settings;
    /// The server's own, as `load_match` needs.
    std::shared_ptr<const Rules> rules;
};

/// What `on_create` may change. It comes filled in from the server's options.
template <class Settings>
struct BasicMatchSetup {
    Settings settings{};
    std::uint64_t seed = 0;
    /// It starts once this many have joined.
    std::size_t players = 1;
    std::size_t max_players = 1;
    /// Its last tick, if the game does not end first.
    std::optional<Tick> ticks;
    /// A name for `load_content`, or empty for the server's own content.
    std::string content;
    /// If set, the match goes on from here, and this decides its settings and its seed.
    std::optional<SavedMatch> saved;
    /// If set, there is no match, and the creator is shown this.
    std::optional<std::string> refusal;

    template <class Other>
    [[nodiscard]] BasicMatchSetup<Other> with_settings(Other other) && {
        return {std::move(other),  seed, players, max_players, ticks, std::move(content), std::move(saved),
                std::move(refusal)};
    }
};

template <class Result>
struct BasicOutcome {
    MatchEnding ending;
    /// Set when the cause is `result`.
    std::optional<Result> result;
    /// The last, and its hash.
    Tick tick = 0;
    std::uint64_t hash = 0;
};

template <class G>
using MatchSetup = BasicMatchSetup<SettingsOf<G>>;
template <class G>
using Outcome = BasicOutcome<ResultOf<G>>;

/// `ServerHooks` with the game's values as bytes.
struct AnyServerHooks {
    std::function<std::shared_ptr<const Rules>(const std::string& name)> load_content;
    std::function<void(const MatchRequest& request, BasicMatchSetup<Bytes>& setup)> on_create;
    std::function<Decision(const AnyMatchHandle& match, const Newcomer& newcomer)> on_admit;
    std::function<void(const AnyMatchHandle& match)> on_start;
    std::function<void(const AnyMatchHandle& match, const ClientInfo& client)> on_join;
    std::function<void(const AnyMatchHandle& match, const ClientInfo& client)> on_leave;
    std::function<void(const AnyMatchHandle& match, const ClientInfo& client, const DesyncNotice& notice)> on_desync;
    std::function<void(const AnyMatchHandle& match, const BasicOutcome<Bytes>& outcome)> on_end;
    LogSink log;
    /// If set, the server's rules must be of this type.
    const std::type_info* rules_type = nullptr;
};

/// Your own code, for `server_main`, `Server` and `LocalServer` to call. Each is optional.
///
/// Hooks run on threads of their own, so they may block, and several may run at once. Those from `on_start` down come
/// one at a time for each match, in order. If `load_content`, `on_create` or `on_admit` throws, that newcomer is
/// refused. What any of them throws is logged.
template <class G>
struct ServerHooks {
    /// Loads the content that a setup names. The matches that have one name share one copy.
    std::function<ContentOf<G>(const std::string& name)> load_content;
    std::function<void(const MatchRequest& request, MatchSetup<G>& setup)> on_create;
    /// Not for a client that only reconnects.
    std::function<Decision(const MatchHandle<G>& match, const Newcomer& newcomer)> on_admit;

    /// Turns begin, or go on after the server has restarted.
    std::function<void(const MatchHandle<G>& match)> on_start;
    std::function<void(const MatchHandle<G>& match, const ClientInfo& client)> on_join;
    /// The client is gone for good. Not once the match has ended.
    std::function<void(const MatchHandle<G>& match, const ClientInfo& client)> on_leave;
    std::function<void(const MatchHandle<G>& match, const ClientInfo& client, const DesyncNotice& notice)> on_desync;
    /// The last call for a match. With a state folder, it is made again after a crash that came before it returned.
    std::function<void(const MatchHandle<G>& match, const Outcome<G>& outcome)> on_end;

    /// Receives the log, which then does not go to standard error. It must not block.
    LogSink log;

    operator AnyServerHooks() const {  // NOLINT(google-explicit-constructor)
        AnyServerHooks any;
        if (load_content) {
            any.load_content = [load = load_content](const std::string& name) {
                return std::make_shared<const GameRules<G>>(load(name));
            };
        }
        if (on_create) {
            any.on_create = [create = on_create](const MatchRequest& request, BasicMatchSetup<Bytes>& setup) {
                auto settings = decode<SettingsOf<G>>(setup.settings);
                MatchSetup<G> typed = std::move(setup).with_settings(std::move(settings));
                create(request, typed);
                Bytes encoded = encode(typed.settings);
                setup = std::move(typed).with_settings(std::move(encoded));
            };
        }
        if (on_end) {
            any.on_end = [end = on_end](const AnyMatchHandle& match, const BasicOutcome<Bytes>& outcome) {
                Outcome<G> typed{outcome.ending, std::nullopt, outcome.tick, outcome.hash};
                if (outcome.result) typed.result = decode<ResultOf<G>>(*outcome.result);
                end(MatchHandle<G>{match}, typed);
            };
        }
        adapt(on_admit, any.on_admit);
        adapt(on_start, any.on_start);
        adapt(on_join, any.on_join);
        adapt(on_leave, any.on_leave);
        adapt(on_desync, any.on_desync);
        any.log = log;
        any.rules_type = &typeid(GameRules<G>);
        return any;
    }

private:
    static void adapt(const auto& typed, auto& any) {
        if (!typed) return;
        any = [typed](const AnyMatchHandle& match, const auto&... rest) {
            return typed(MatchHandle<G>{match}, rest...);
        };
    }
};

}  // namespace instep
