#pragma once

// For the programs' own command lines. Whatever includes it needs CLI11.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include <instep/common/detail/time.hpp>
#include <instep/sim/detail/settings.hpp>
#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {

/// Declares options under one heading of --help.
class OptionGroup {
public:
    OptionGroup(CLI::App& app, std::string heading) : app_{app}, heading_{std::move(heading)} {}

    /// `store` may throw `Error`, which is then reported against this option.
    CLI::Option* text(const std::string& flag, const std::string& kind, const std::string& help,
                      std::function<void(const std::string&)> store) {
        const auto named_store = [flag, store = std::move(store)](const std::string& value) {
            try {
                store(value);
            } catch (const Error& error) {
                throw Error{flag + ": " + error.what()};
            }
        };
        return app_.add_option_function<std::string>(flag, named_store, help)->type_name(kind)->group(heading_);
    }

    /// Strictly decimal: CLI11's own conversion reads 010 as eight, and -1 as a huge unsigned number.
    template <class Number, class Store>
    CLI::Option* number(const std::string& flag, Number min, Number max, const std::string& help, Store store) {
        return text(flag, "N", help, [=](const std::string& digits) {
            Number value{};
            const char* const end = digits.data() + digits.size();
            const auto [stop, error] = std::from_chars(digits.data(), end, value);
            if (error != std::errc{} || stop != end || value < min || value > max) {
                throw Error{"expected a whole number from " + std::to_string(min) + " to " + std::to_string(max) +
                            ", not " + quoted(digits)};
            }
            store(value);
        });
    }

    template <class Time>
    void seconds(const std::string& flag, std::int64_t min, std::int64_t max, const std::string& help, Time& time) {
        number(flag, min, max, help, [&time](std::int64_t count) { time = std::chrono::seconds{count}; });
    }

    template <class Enum>
    void choice(const std::string& flag, const std::vector<std::string>& names, const std::string& help, Enum& chosen) {
        const std::string listed = CLI::detail::join(names, "|");
        text(flag, listed, help, [=, &chosen](const std::string& name) {
            const auto found = std::ranges::find(names, name);
            if (found == names.end()) throw Error{"expected " + listed + ", not " + quoted(name)};
            chosen = static_cast<Enum>(found - names.begin());
        });
    }

    CLI::Option* settings(std::vector<Setting>& changes) {
        const auto add = [&changes](const std::vector<std::string>& assignments) {
            for (const std::string& assignment : assignments) changes.push_back(parse_setting(assignment));
        };
        const std::string help = "Change a setting of the game; may be repeated";
        CLI::Option* const option = app_.add_option_function<std::vector<std::string>>("--set", add, help);
        return option->type_name("NAME=VALUE")->group(heading_)->allow_extra_args(false);
    }

    CLI::Option* flag(const std::string& name, const std::string& help, bool& value) {
        return app_.add_flag(name, value, help)->group(heading_);
    }

private:
    CLI::App& app_;
    std::string heading_;
};

std::string with_default(const std::string& help, auto value) {
    return help + " (default " + std::to_string(value) + ")";
}

inline std::string with_default(const std::string& help, Duration value) {
    return with_default(help, value / std::chrono::seconds{1});
}

auto into(auto& target) {
    return [&target](const auto& value) { target = value; };
}

}  // namespace instep
