#include "allowed_settings.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {
namespace {

std::optional<double> number_in(std::string_view text) {
    double number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number, std::chars_format::fixed);
    return error == std::errc{} && stop == end ? std::optional{number} : std::nullopt;
}

/// One value, or the two ends of a range.
struct Choice {
    std::string low;
    std::optional<std::string> high;

    [[nodiscard]] bool allows(const std::string& value) const {
        if (!high) return value == low;
        const std::optional<double> number = number_in(value);
        return number && number >= number_in(low) && number <= number_in(*high);
    }
};

struct Rule {
    std::string name;
    /// Empty if any value will do.
    std::vector<Choice> choices;

    explicit Rule(const std::string& text) : name{text.substr(0, text.find('='))} {
        if (name == text) return;
        for (const auto part : std::string_view{text}.substr(name.size() + 1) | std::views::split(',')) {
            const std::string choice{part.begin(), part.end()};
            const std::size_t dots = choice.find("..");
            choices.push_back({choice.substr(0, dots)});
            if (dots != std::string::npos) choices.back().high = choice.substr(dots + 2);
        }
        if (choices.empty()) choices.emplace_back();
    }

    [[nodiscard]] bool allows(const Setting& asked) const {
        const auto has_value = [&](const Choice& choice) { return choice.allows(asked.value); };
        return asked.name == name && (choices.empty() || std::ranges::any_of(choices, has_value));
    }
};

}  // namespace

void check_allowed_settings(const Rules& rules, const std::vector<std::string>& allowed) {
    const std::vector<Setting> known = list_settings(rules.info().settings, rules.default_settings());
    for (const std::string& text : allowed) {
        const Rule rule{text};
        if (std::ranges::count(known, rule.name, &Setting::name) == 0) {
            throw Error{"there is no setting named " + quoted(rule.name) + " to allow"};
        }
        for (const Choice& choice : rule.choices) {
            if (!choice.high) {
                static_cast<void>(make_settings(rules, {{rule.name, choice.low}}));
            } else if (!number_in(choice.low) || !choice.allows(choice.low)) {
                throw Error{"write a range from its low end to its high, as in 1..5, not " + quoted(text)};
            }
        }
    }
}

void require_allowed(const std::vector<std::string>& allowed, const std::vector<Setting>& asked) {
    for (const Setting& setting : asked) {
        if (std::ranges::any_of(allowed, [&](const std::string& text) { return Rule{text}.allows(setting); })) continue;
        std::string choices;
        for (const std::string& text : allowed) choices += ' ' + text;
        throw Error{"the server does not allow " + quoted(setting.name + '=' + setting.value) + "; it allows" +
                    (allowed.empty() ? " no setting to be chosen" : choices)};
    }
}

}  // namespace instep
