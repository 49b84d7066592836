#include "config_file.hpp"

#include <array>
#include <charconv>
#include <fstream>

#include <toml++/toml.h>
#include <CLI/CLI.hpp>

#include <instep/common/text.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::uintmax_t max_config_bytes = 1U << 20U;

std::string origin_of(const std::string& path, const toml::source_region& source) {
    return path + ":" + std::to_string(source.begin.line);
}

toml::table parse_file(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path_from_utf8(path), error);
    if (error) throw Error{"cannot read " + path + ": " + error.message()};
    if (size > max_config_bytes) throw Error{path + " is larger than 1 MiB, so it is not a config file"};
    std::ifstream file{path_from_utf8(path), std::ios::binary};
    if (!file) throw Error{"cannot open " + path + ": check its permissions"};
    try {
        return toml::parse(file);
    } catch (const toml::parse_error& mistake) {
        throw Error{origin_of(path, mistake.source()) +
                    ": not valid TOML in UTF-8: " + std::string{mistake.description()}};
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

void apply(const toml::node& value, CLI::Option& option) {
    std::vector<std::string> arguments;
    if (const toml::array* list = value.as_array(); list != nullptr && option.get_items_expected_max() > 1) {
        for (const toml::node& element : *list) arguments.push_back(argument_for(element));
    } else {
        arguments.push_back(argument_for(value));
    }
    const bool is_flag = option.get_items_expected_max() == 0;
    if (is_flag != value.is_boolean()) throw Error{is_flag ? "expected true or false" : "this is not a switch"};
    if (arguments.empty()) return;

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
        settings.push_back({{name, argument_for(value)}, origin_of(path, value.source())});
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
