#include "value_from_text.hpp"

#include <charconv>
#include <limits>
#include <locale>
#include <ranges>
#include <sstream>

#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>

#include "labels.hpp"
#include "value_text.hpp"

namespace instep {
namespace {

[[noreturn]] void fail_on_value(const NamedText& given, const std::string& wanted) {
    throw Error{given.name + " takes " + wanted + ", not \"" + escape_bytes(given.text) + '"'};
}

template <class Integer>
std::uint64_t parse_integer(const NamedText& given, const SchemaType& type) {
    const std::size_t spare_bits = 64 - 8 * std::size_t{type.size};
    const Integer low = type.limit > 0 ? 0 : std::numeric_limits<Integer>::min() >> spare_bits;
    const Integer high =
        type.limit > 0 ? static_cast<Integer>(type.limit - 1) : std::numeric_limits<Integer>::max() >> spare_bits;

    Integer number = 0;
    const char* const end = given.text.data() + given.text.size();
    const auto parsed = std::from_chars(given.text.data(), end, number);
    if (parsed.ec != std::errc{} || parsed.ptr != end || number < low || number > high) {
        std::string names;
        for (const SchemaLabel& label : type.labels | std::views::take(max_names_in_error)) names += label.name + ", ";
        fail_on_value(given, names + (names.empty() ? "" : "or ") + "a whole number from " + std::to_string(low) +
                                 " to " + std::to_string(high));
    }
    return static_cast<std::uint64_t>(number);
}

template <class Floating>
Floating parse_floating(const NamedText& given) {
    std::istringstream in{given.text};
    in.imbue(std::locale::classic());
    Floating number = 0;
    if (!(in >> number) || !in.eof()) fail_on_value(given, "a number");
    return number;
}

}  // namespace

void write_from_text(ByteWriter& out, const SchemaType& type, const NamedText& given) {
    if (const SchemaLabel* label = find_label(type, given.text)) {
        return write_number(out, type, static_cast<std::uint64_t>(label->value));
    }
    switch (type.kind) {
        case TypeKind::signed_integer: return write_number(out, type, parse_integer<std::int64_t>(given, type));
        case TypeKind::unsigned_integer: return write_number(out, type, parse_integer<std::uint64_t>(given, type));
        case TypeKind::boolean:
            if (given.text != "true" && given.text != "false") fail_on_value(given, "true or false");
            return write_number(out, type, given.text == "true" ? 1 : 0);
        case TypeKind::fixed:
            if (type.size == sizeof(Fixed64)) {
                if (const auto number = parse_fixed64(given.text)) return out.number(number->raw());
                fail_on_value(given, "a decimal of at most 14 digits before the point");
            }
            if (const auto number = parse_fixed(given.text)) return out.number(number->raw());
            fail_on_value(given, "a decimal from -32768 to 32767.99998");
        case TypeKind::floating:
            if (type.size == sizeof(float)) return out.number(parse_floating<float>(given));
            return out.number(parse_floating<double>(given));
        default:
            out.number(static_cast<std::uint32_t>(given.text.size()));
            out.bytes(std::as_bytes(std::span{given.text}));
    }
}

}  // namespace instep
