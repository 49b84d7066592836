#include "config_file.hpp"

#include <array>
#include <charconv>
#include <fstream>

#include <toml++/toml.h>
#include <CLI/CLI.hpp>

#include <instep/sim/error.hpp>

#include "os/system.hpp"
#include "protocol/text.hpp"

namespace instep {
namespace {

constexpr std::uintmax_t max_config_bytes = 1U << 20U;
constexpr const char* backslash_hint =
    "between double quotes a backslash starts an escape such as \\t, so write a Windows path as 'C:\\folder'";

std::string origin_of(const std::string& path, const toml::source_region& source) {
    return path + ":" + std::to_string(source.begin.line);
}

toml::table parse_file(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path_from_utf8(path), error);
    if (error) throw Error{"cannot read " + path + ": " + error_text(error)};
    if (size > max_config_bytes) throw Error{path + " is larger than 1 MiB, so it is not a config file"};
    std::ifstream file{path_from_utf8(path), std::ios::binary};
    if (!file) throw Error{"cannot open " + path + ": check its permissions"};
    try {
        return toml::parse(file);
    } catch (const toml::parse_error& mistake) {
        const std::string cause{mistake.description()};
        const bool is_about_escape = cause.contains("escape") || cause.contains("unicode scalar");
        throw Error{origin_of(path, mistake.source()) + ": not valid TOML in UTF-8: " + cause +
                    (is_about_escape ? std::string{"; "} + backslash_hint : "")};
    }
}

/// A value as it would be written on the command line.
std::string argument_for(const toml::node& value) {
    if (const auto* text = value.as_string()) return text->get();
    if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
    if (const auto* integer = value.as_integer()) return std::to_string(integer->get());
    if (const auto* real = value.as_floating_point()) {
        std::array<char, 400> digits{};  // Enough for any double without an exponent.
        char* const first = digits.data();
        return {first, std::to_chars(first, first + digits.size(), real->get(), std::chars_format::fixed).ptr};
    }
    throw Error{"expected text, a number, true or false"};
}

/// The same, where text is wanted. Throws if TOML has read something other than what was typed, as 1234.5 for 1234.50.
std::string text_for(const toml::node& value, bool may_have_lines) {
    std::string text = argument_for(value);
    const toml::source_region& source = value.source();
    const bool is_decimal = !value.is_integer() || value.as_integer()->flags() == toml::value_flags::none;
    if (value.is_number() && (!is_decimal || source.end.column - source.begin.column != text.size())) {
        throw Error{"this is read as a number, which changes it: put it in quotes"};
    }
    // A game's setting may be several lines of text, unless it starts as a Windows path does.
    const bool keeps_lines = may_have_lines && text.find_first_of(":\\") > 1;
    std::string visible = text;
    if (keeps_lines) std::erase(visible, '\n');
    if (has_control_character(visible)) throw Error{std::string{"it holds a control character; "} + backslash_hint};
    return text;
}

void apply(const toml::node& value, CLI::Option& option) {
    const bool wants_number = option.get_type_name() == "N" && value.is_number();
    const std::vector<std::string> arguments{wants_number ? argument_for(value) : text_for(value, false)};
    const bool is_flag = option.get_items_expected_max() == 0;
    if (is_flag != value.is_boolean()) throw Error{is_flag ? "expected true or false" : "this is not a switch"};

    // An overridden value is checked all the same: it takes effect on the day that the override goes.
    const std::vector<std::string> overriding = option.results();
    for (const auto& results : {arguments, overriding}) {
        if (results.empty()) continue;
        option.clear();
        option.add_result(results);
        option.run_callback();
    }
}

/// Nested tables and arrays become paths such as `teams[1].colour`.
void collect_settings(const std::string& path, const std::string& name, const toml::node& value,
                      std::vector<GameSetting>& settings) {
    if (const toml::table* table = value.as_table()) {
        const std::string prefix = name.empty() ? "" : name + ".";
        for (const auto& [key, member] : *table) collect_settings(path, prefix + key.data(), member, settings);
    } else if (const toml::array* list = value.as_array()) {
        for (std::size_t index = 0; index < list->size(); ++index) {
            collect_settings(path, name + "[" + std::to_string(index) + "]", (*list)[index], settings);
        }
    } else {
        settings.push_back(
            {{name, value.is_string() ? text_for(value, true) : argument_for(value)}, origin_of(path, value.source())});
    }
}

}  // namespace

std::vector<GameSetting> apply_config_file(const std::string& path, CLI::App& app) {
    std::vector<GameSetting> settings;
    for (const auto& [key, value] : parse_file(path)) {
        const std::string name{key.str()};
        try {
            CLI::Option* const option = app.get_option_no_throw("--" + name);
            if (option == nullptr || !option->get_configurable()) {
                throw Error{"no such key; the keys are the long options of --help, such as tick-rate"};
            }
            if (name != "set") {
                apply(value, *option);
            } else if (value.is_table()) {
                collect_settings(path, "", value, settings);
            } else {
                throw Error{"expected a [set] table of the game's settings"};
            }
        } catch (const std::runtime_error& error) {
            std::string_view reason = error.what();
            if (const std::string flag = "--" + name + ": "; reason.starts_with(flag))
                reason.remove_prefix(flag.size());
            throw Error{origin_of(path, key.source()) + ": " + quoted(name) + ": " + std::string{reason}};
        }
    }
    return settings;
}

}  // namespace instep
