#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <utf8.h>
#include <nlohmann/json.hpp>

#include <instep/sim/detail/limits.hpp>

namespace instep {

namespace {

bool is_control_character(char32_t character) {
    static constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0, 0x1F},
                                                                                 {0x7F, 0x9F},
                                                                                 {0x61C, 0x61C},
                                                                                 {0x200B, 0x200B},
                                                                                 {0x200E, 0x200F},
                                                                                 {0x2028, 0x202E},
                                                                                 {0x2060, 0x206F},
                                                                                 {0xFEFF, 0xFEFF}});
    return std::ranges::any_of(ranges,
                               [&](auto range) { return character >= range.first && character <= range.second; });
}

}  // namespace

bool is_valid_name(std::string_view name) {
    return name.size() <= max_name_bytes && utf8::is_valid(name.begin(), name.end());
}

std::u32string decode_utf8(std::string_view text) {
    return utf8::utf8to32(utf8::replace_invalid(text));
}

std::string encode_utf8(std::u32string_view characters) {
    return utf8::utf32to8(characters);
}

bool has_control_character(std::string_view text) {
    return std::ranges::any_of(decode_utf8(text), is_control_character);
}

std::string escape_control_characters(std::string_view json) {
    std::string escaped;
    for (const char32_t character : decode_utf8(json)) {
        if (is_control_character(character)) {
            escaped += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
        } else {
            utf8::append(character, std::back_inserter(escaped));
        }
    }
    return escaped;
}

std::string detail::quote(std::string_view text) {
    using Json = nlohmann::json;
    return escape_control_characters(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::filesystem::path path_from_utf8(std::string_view text) {
    return std::u8string{text.begin(), text.end()};
}

std::string path_to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::string hash_text(std::uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

std::string to_hex(ByteView bytes) {
    std::string text;
    for (const std::byte byte : bytes) text += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
    return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
    if (text.size() % 2 != 0) return std::nullopt;
    Bytes bytes;
    for (; !text.empty(); text.remove_prefix(2)) {
        std::uint8_t value = 0;
        if (std::from_chars(text.data(), text.data() + 2, value, 16).ptr != text.data() + 2) return std::nullopt;
        bytes.push_back(std::byte{value});
    }
    return bytes;
}

}  // namespace instep
