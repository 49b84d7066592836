#include "unicode.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace instep {
namespace {

constexpr char32_t replacement = U'\uFFFD';
constexpr char32_t last_character = 0x10FFFF;
constexpr char32_t delete_character = 0x7F;

bool continues(char byte) {
    return std::countl_one(static_cast<std::uint8_t>(byte)) == 1;
}

/// Removes and returns the first byte, with the continuation bytes that follow it.
std::string_view take_sequence(std::string_view& text) {
    const auto length = std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin();
    const std::string_view sequence = text.substr(0, static_cast<std::size_t>(length));
    text.remove_prefix(sequence.size());
    return sequence;
}

char32_t decode(std::string_view sequence) {
    const auto lead = static_cast<std::uint8_t>(sequence.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0 && sequence.size() == 1) return lead;
    if (length < 2 || length > 4 || length != sequence.size()) return replacement;
    char32_t character = lead & 0x7FU >> length;
    for (const char byte : sequence.substr(1)) character = character << 6U | (static_cast<std::uint8_t>(byte) & 0x3FU);
    return character <= last_character ? character : replacement;
}

}  // namespace

std::u32string decode_utf8(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) characters += decode(take_sequence(text));
    return characters;
}

void apply_typing(std::string& text, std::string_view typed, std::size_t max_bytes) {
    while (!typed.empty()) {
        const std::string_view sequence = take_sequence(typed);
        const char32_t character = decode(sequence);
        if (character == U'\b') {
            while (!text.empty() && continues(text.back())) text.pop_back();
            if (!text.empty()) text.pop_back();
        }
        const bool printable = character >= U' ' && character != delete_character && character != replacement;
        if (printable && text.size() + sequence.size() <= max_bytes) text += sequence;
    }
}

}  // namespace instep
