#include <instep/sim/detail/settings.hpp>
#include <ranges>

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>
#include <locale>
#include <optional>
#include <sstream>

#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>

#include "labels.hpp"
#include "value.hpp"
#include "value_text.hpp"

namespace instep {
namespace {

constexpr std::size_t max_names_in_error = 24;

struct NamedValue {
    std::string name;
    Value value;
};

void collect(const Value& value, const std::string& name, std::vector<NamedValue>& found) {
    const TypeKind kind = value.kind();
    if (kind == TypeKind::structure) {
        Parts parts = value.parts();
        for (const SchemaMember& member : value.type().members) {
            collect(parts.next(), name.empty() ? member.name : name + '.' + member.name, found);
        }
    } else if (kind == TypeKind::array || kind == TypeKind::sequence) {
        Parts parts = value.parts();
        for (std::size_t index = 0; !parts.done(); ++index) {
            collect(parts.next(), name + '[' + std::to_string(index) + ']', found);
        }
    } else if (is_scalar(kind) || kind == TypeKind::string) {
        found.push_back({name, value});
    }
}

std::vector<NamedValue> named_values(const Value& settings) {
    std::vector<NamedValue> found;
    collect(settings, "", found);
    return found;
}

[[noreturn]] void fail_on_value(const Setting& setting, const std::string& wanted) {
    throw Error{"the setting " + setting.name + " takes " + wanted + ", not \"" + escape_bytes(setting.value) + '"'};
}

[[noreturn]] void fail_on_name(const Setting& setting, const std::vector<NamedValue>& known) {
    std::string names;
    for (std::size_t index = 0; index < std::min(known.size(), max_names_in_error); ++index) {
        names.append(index > 0 ? ", " : "").append(known[index].name);
    }
    if (known.size() > max_names_in_error) names += ", ...";
    throw Error{"there is no setting named \"" + escape_bytes(setting.name) + "\"; this game has " +
                (known.empty() ? "none" : names)};
}

template <class Integer>
std::uint64_t parse_integer(const Setting& setting, const SchemaType& type) {
    const std::size_t spare_bits = 64 - 8 * std::size_t{type.size};
    const Integer low = type.limit > 0 ? 0 : std::numeric_limits<Integer>::min() >> spare_bits;
    const Integer high =
        type.limit > 0 ? static_cast<Integer>(type.limit - 1) : std::numeric_limits<Integer>::max() >> spare_bits;

    Integer number = 0;
    const char* const end = setting.value.data() + setting.value.size();
    const auto parsed = std::from_chars(setting.value.data(), end, number);
    if (parsed.ec != std::errc{} || parsed.ptr != end || number < low || number > high) {
        std::string names;
        for (const SchemaLabel& label : type.labels | std::views::take(max_names_in_error)) names += label.name + ", ";
        fail_on_value(setting, names + (names.empty() ? "" : "or ") + "a whole number from " + std::to_string(low) +
                                   " to " + std::to_string(high));
    }
    return static_cast<std::uint64_t>(number);
}

template <class Floating>
Floating parse_floating(const Setting& setting) {
    std::istringstream in{setting.value};
    in.imbue(std::locale::classic());
    Floating number = 0;
    if (!(in >> number) || !in.eof()) fail_on_value(setting, "a number");
    return number;
}

void write_value(ByteWriter& out, const SchemaType& type, const Setting& setting) {
    if (const SchemaLabel* label = find_label(type, setting.value)) {
        return write_number(out, type, static_cast<std::uint64_t>(label->value));
    }
    switch (type.kind) {
        case TypeKind::signed_integer: return write_number(out, type, parse_integer<std::int64_t>(setting, type));
        case TypeKind::unsigned_integer: return write_number(out, type, parse_integer<std::uint64_t>(setting, type));
        case TypeKind::boolean:
            if (setting.value != "true" && setting.value != "false") fail_on_value(setting, "true or false");
            return write_number(out, type, setting.value == "true" ? 1 : 0);
        case TypeKind::fixed:
            if (type.size == sizeof(Fixed64)) {
                if (const auto number = parse_fixed64(setting.value)) return out.number(number->raw());
                fail_on_value(setting, "a decimal of at most 14 digits before the point");
            }
            if (const auto number = parse_fixed(setting.value)) return out.number(number->raw());
            fail_on_value(setting, "a decimal from -32768 to 32767.99998");
        case TypeKind::floating:
            if (type.size == sizeof(float)) return out.number(parse_floating<float>(setting));
            return out.number(parse_floating<double>(setting));
        default:
            out.number(static_cast<std::uint32_t>(setting.value.size()));
            out.bytes(std::as_bytes(std::span{setting.value}));
    }
}

Bytes with_change(const Layout& layout, const Bytes& settings, const Setting& change) {
    const std::vector<NamedValue> known = named_values(layout.read(settings));
    const auto found = std::ranges::find(known, change.name, &NamedValue::name);
    if (found == known.end()) fail_on_name(change, known);

    const ByteView old = found->value.bytes();
    const auto offset = static_cast<std::size_t>(old.data() - settings.data());
    Bytes changed = settings;
    {
        ByteWriter out{changed, offset};
        write_value(out, found->value.type(), change);
        out.bytes(ByteView{settings}.subspan(offset + old.size()));
    }
    return changed;
}

}  // namespace

Setting parse_setting(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw Error{"write a setting as name=value, not \"" + escape_bytes(assignment) + '"'};
    }
    return {std::string{assignment.substr(0, equals)}, std::string{assignment.substr(equals + 1)}};
}

Bytes make_settings(const Rules& rules, const std::vector<Setting>& changes) {
    const Layout layout{rules.info().settings};
    Bytes settings = rules.default_settings();
    for (const Setting& change : changes) settings = with_change(layout, settings, change);
    try {
        static_cast<void>(rules.start(0, rules.default_tick_rate(), settings));
    } catch (const DecodeError& refusal) {
        throw Error{std::string{"the game refuses these settings: "} + refusal.what()};
    }
    return settings;
}

std::vector<Setting> list_settings(const Schema& schema, ByteView settings) {
    const Layout layout{schema};
    std::vector<Setting> list;
    for (const auto& [name, value] : named_values(layout.read(settings))) {
        list.push_back({name, value.kind() == TypeKind::string ? std::string{value.as_string()} : number_text(value)});
    }
    return list;
}

}  // namespace instep
