#include "server_options.hpp"

#include <algorithm>

#include "hooks/allowed_settings.hpp"
#include "match/match_start.hpp"
#include "match/seats.hpp"
#include "os/program.hpp"

namespace instep {
namespace {

/// For the listeners, the metrics' connections, reports, the standard streams and the game's own files.
constexpr std::size_t spare_descriptors = 64;

}  // namespace

void check_server_options(const Rules& rules, const ServerOptions& options) {
    if (options.threads < 1) throw Error{"a server needs at least one thread"};
    if (options.admin.listen && options.admin.token.size() < AdminOptions::min_token_bytes) {
        throw Error{
            "admin needs a token of at least 16 characters: set INSTEP_ADMIN_TOKEN, or admin-token in --config"};
    }
    check_allowed_settings(rules, options.allowed_settings);
    // So that bad settings or a bad saved match fail now, not at the first join.
    const auto state = first_state(rules, header_for(rules, options.match), options.match, nullptr);
    Seats{rules, state->tick_rate(), options.match.max_players.value_or(rules.max_players())}.reserve(
        state->seated_players());
}

ServerOptions fit_server_options(const Rules& rules, ServerOptions options, Log& log) {
    check_server_options(rules, options);
    const std::size_t descriptors = descriptor_limit().value_or(SIZE_MAX);
    const std::size_t per_match = (options.storage.replays.empty() ? 0 : 1) + (options.storage.state.empty() ? 0 : 1);
    const std::size_t reserved = spare_descriptors + per_match * options.limits.matches;
    const std::size_t connections = descriptors - std::min(reserved, descriptors / 2);
    if (connections < options.limits.connections) {
        log.warning("too few descriptors for max-connections, which is lowered; raise `ulimit -n` or LimitNOFILE",
                    {{"descriptors", descriptors}, {"max_connections", connections}});
        options.limits.connections = connections;
    }
    return options;
}

}  // namespace instep
