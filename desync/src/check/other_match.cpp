#include "other_match.hpp"
#include <ranges>

#include <algorithm>

#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>

namespace instep::detail {
namespace {

/// Each costs a test of all the settings.
constexpr std::ptrdiff_t most_settings_changed = 64;

/// In order of preference. A smaller number is safer than a larger one, which might not fit the game's arrays.
std::vector<std::string> neighbours_of(const std::string& value) {
    if (value == "true" || value == "false") return {value == "true" ? "false" : "true"};
    const std::optional<Fixed> number = parse_fixed(value);
    if (!number || *number < 0) return {};
    if (*number > 2) return {to_string(*number - 1)};
    return {to_string(*number + 1), to_string(*number - 1)};
}

std::vector<Setting> other_settings(const Rules& rules, ByteView encoded) {
    std::vector<Setting> settings = list_settings(rules.info().settings, encoded);
    for (Setting& setting : settings | std::views::take(most_settings_changed)) {
        for (const std::string& neighbour : neighbours_of(setting.value)) {
            const std::string usual = std::exchange(setting.value, neighbour);
            try {
                static_cast<void>(make_settings(rules, settings));
                break;
            } catch (const Error&) {
                setting.value = usual;
            }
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
    const BotMatch usual{match.seed, match.ticks};
    for (const BotMatch& attempt : {request.is_other_match_usual ? usual : match, usual}) {
        try {
            play_bots(rules, attempt, {}, inputs);
            break;
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this match is not the one being judged
        }
    }
    return inputs;
}

}  // namespace instep::detail
