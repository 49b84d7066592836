#include "typing.hpp"

#include "protocol/text.hpp"

namespace instep {

void apply_typing(std::string& text, std::string_view typed, std::size_t max_bytes) {
    constexpr char32_t replacement = U'\uFFFD';
    constexpr char32_t delete_character = 0x7F;
    for (const char32_t character : decode_utf8(typed)) {
        if (character == U'\b' && !text.empty()) {
            const std::u32string old = decode_utf8(text);
            text = encode_utf8({old.data(), old.size() - 1});
        }
        const std::string encoded = encode_utf8({&character, 1});
        const bool is_printable = character >= U' ' && character != delete_character && character != replacement;
        if (is_printable && text.size() + encoded.size() <= max_bytes) text += encoded;
    }
}

}  // namespace instep
