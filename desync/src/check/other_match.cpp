#include "other_match.hpp"

#include <algorithm>

#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>

namespace instep::detail {
namespace {

/// Each number above 2 is one less, if the game accepts that. A larger one might not fit the game's arrays.
std::vector<Setting> other_settings(const Rules& rules, ByteView encoded) {
    std::vector<Setting> settings = list_settings(rules.info().settings, encoded);
    for (Setting& setting : settings) {
        const std::optional<Fixed> number = parse_fixed(setting.value);
        if (!number || *number <= 2_fx) continue;
        const std::string usual = std::exchange(setting.value, to_string(*number - 1_fx));
        try {
            static_cast<void>(make_settings(rules, settings));
        } catch (const Error&) {
            setting.value = usual;
        }
    }
    return settings;
}

}  // namespace

MatchInputs play_other_match(const Rules& rules, const TraceRequest& request) {
    constexpr Tick shortest = 300;
    const BotMatch match{
        .seed = ~request.seed,
        .ticks = std::clamp(static_cast<Tick>(request.turns.size()), shortest, BotMatch{}.ticks),
        .tick_rate = request.tick_rate >= 2 * min_tick_rate ? request.tick_rate / 2 : 2 * request.tick_rate,
        .settings = other_settings(rules, request.settings)};
    // A game that was not written for those may throw at once, so the usual ones are tried next.
    MatchInputs inputs;
    for (const BotMatch& attempt : {match, BotMatch{match.seed, match.ticks}}) {
        try {
            play_bots(rules, attempt, {}, inputs);
            break;
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this match is not the one being judged
        }
    }
    return inputs;
}

}  // namespace instep::detail
