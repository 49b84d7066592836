#include "value_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <instep/sim/fixed.hpp>

#include "labels.hpp"
#include "path.hpp"

namespace instep {
namespace {

constexpr std::size_t summary_length = 60;
constexpr std::size_t excerpt_length = 32;
/// Of a string, before the first byte that differs.
constexpr std::size_t excerpt_context = 8;

template <class Number, class... Format>
std::string digits_of(Number number, Format... format) {
    std::array<char, 32> digits{};
    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), number, format...);
    return {digits.data(), written.ptr};
}

Fixed64 as_fixed(const Value& value) {
    return Fixed64::from_raw(value.as_signed());
}

std::string excerpt(std::string_view text, std::size_t from) {
    std::string shown = from > 0 ? "...\"" : "\"";
    for (const char letter : text.substr(from, excerpt_length)) {
        if (letter == '"' || letter == '\\') shown += '\\';
        shown += letter;
    }
    return escape_bytes(shown) + (text.size() > from + excerpt_length ? "\"..." : "\"");
}

void add_summary(const Value& value, std::string& text);

void add_flags(const Value& value, std::string& text) {
    const char* separator = "";
    text += '[';
    for (std::size_t index = 0; index < value.type().members.size(); ++index) {
        if (!value.flag(index)) continue;
        text += std::exchange(separator, ", ");
        text += escape_bytes(value.type().members[index].name);
    }
    text += ']';
}

void add_parts(const Value& value, std::string& text) {
    const bool has_keys = value.kind() == TypeKind::structure || value.kind() == TypeKind::map;
    text += has_keys ? '{' : '[';
    Parts parts = value.parts();
    for (std::size_t index = 0; !parts.done() && text.size() <= summary_length; ++index) {
        if (index > 0) text += ", ";
        if (value.kind() == TypeKind::structure) text += escape_bytes(value.type().members[index].name);
        if (value.kind() == TypeKind::map) add_summary(parts.next(), text);
        const Value part = parts.next();
        text += escape_bytes(parts.name());
        if (has_keys || !parts.name().empty()) text += ": ";
        add_summary(part, text);
    }
    text += has_keys ? '}' : ']';
}

void add_summary(const Value& value, std::string& text) {
    const SchemaLabel* label = label_of(value);
    switch (value.kind()) {
        case TypeKind::flags: add_flags(value, text); break;
        case TypeKind::string: text += excerpt(value.as_string(), 0); break;
        case TypeKind::optional:
            if (value.size() == 0) {
                text += "empty";
            } else {
                add_summary(value.parts().next(), text);
            }
            break;
        case TypeKind::variant:
            text += '<' + (label != nullptr ? escape_bytes(label->name) : std::to_string(value.alternative())) + "> ";
            add_summary(value.parts().next(), text);
            break;
        case TypeKind::unique_pointer:
            text += value.size() == 0 ? "null" : class_step(value);
            if (value.size() > 0 && text.size() <= summary_length) add_summary(value.parts().next(), text);
            break;
        case TypeKind::shared_pointer:
        case TypeKind::weak_pointer: text += value.as_unsigned() == 0 ? "null" : "an object"; break;
        case TypeKind::record:
        case TypeKind::array:
        case TypeKind::sequence:
        case TypeKind::set:
        case TypeKind::map:
        case TypeKind::structure: add_parts(value, text); break;
        default: text += label != nullptr ? escape_bytes(label->name) : number_text(value);
    }
}

}  // namespace

std::string number_text(const Value& value) {
    switch (value.kind()) {
        case TypeKind::signed_integer: return digits_of(value.as_signed());
        case TypeKind::fixed: return to_string(as_fixed(value));
        case TypeKind::floating:
            return value.type().size == sizeof(float) ? digits_of(static_cast<float>(value.as_floating()))
                                                      : digits_of(value.as_floating());
        case TypeKind::boolean:
            if (value.as_unsigned() <= 1) return value.as_unsigned() == 1 ? "true" : "false";
            [[fallthrough]];  // An uninitialised bool can hold any byte.
        default: return digits_of(value.as_unsigned());
    }
}

std::string summarize(const Value& value) {
    std::string text;
    add_summary(value, text);
    return text.size() > summary_length ? text.substr(0, summary_length) + "..." : text;
}

std::pair<std::string, std::string> contrast(const Value& left, const Value& right) {
    if (left.kind() == TypeKind::fixed) {
        constexpr int readable = 4;
        const bool enough = to_string(as_fixed(left), readable) != to_string(as_fixed(right), readable);
        const int decimals = enough ? readable : max_fixed_decimals;
        return {to_string(as_fixed(left), decimals), to_string(as_fixed(right), decimals)};
    }
    if (left.kind() == TypeKind::string) {
        const std::string_view text = left.as_string();
        const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, right.as_string()).in1 - text.begin());
        const std::size_t from = shared < excerpt_length ? 0 : shared - excerpt_context;
        return {excerpt(text, from), excerpt(right.as_string(), from)};
    }
    if (left.kind() == TypeKind::floating && number_text(left) == number_text(right)) {  // Two kinds of NaN.
        return {"0x" + digits_of(left.as_unsigned(), 16), "0x" + digits_of(right.as_unsigned(), 16)};
    }
    return {summarize(left), summarize(right)};
}

std::string escape_bytes(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte >= ' ' && byte <= '~') {
            escaped += letter;
        } else {
            escaped += "\\x" + digits_of(0x100U + byte, 16).substr(1);
        }
    }
    return escaped;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
    std::string text = digits_of(count);
    for (std::size_t place = text.size(); place > 3; place -= 3) text.insert(place - 3, 1, ',');
    return text.append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace instep
