#include <instep/common/text.hpp>

#include <array>
#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <instep/sim/limits.hpp>

namespace instep {

bool is_valid_name(std::string_view name) {
    if (name.size() > max_name_bytes) return false;
    try {
        return !nlohmann::json(name).dump().empty();
    } catch (const nlohmann::json::type_error&) {
        return false;
    }
}

std::size_t control_character_size(std::string_view text) {
    // UTF-8 sorts as its code points do.
    using Range = std::pair<std::string_view, std::string_view>;
    static constexpr auto ranges = std::to_array<Range>({{{"\0", 1}, "\x1F"},
                                                         {"\x7F", "\x7F"},
                                                         {"\xC2\x80", "\xC2\x9F"},            // U+0080 to U+009F
                                                         {"\xD8\x9C", "\xD8\x9C"},            // U+061C
                                                         {"\xE2\x80\x8B", "\xE2\x80\x8B"},    // U+200B
                                                         {"\xE2\x80\x8E", "\xE2\x80\x8F"},    // U+200E, U+200F
                                                         {"\xE2\x80\xA8", "\xE2\x80\xAE"},    // U+2028 to U+202E
                                                         {"\xE2\x81\xA0", "\xE2\x81\xAF"},    // U+2060 to U+206F
                                                         {"\xEF\xBB\xBF", "\xEF\xBB\xBF"}});  // U+FEFF
    for (const auto& [first, last] : ranges) {
        const std::string_view start = text.substr(0, first.size());
        if (start.size() == first.size() && start >= first && start <= last) return first.size();
    }
    return 0;
}

bool has_control_character(std::string_view text) {
    while (!text.empty() && control_character_size(text) == 0) text.remove_prefix(1);
    return !text.empty();
}

std::string detail::quote(std::string_view text) {
    const auto dump = [](std::string_view part, bool as_ascii) {
        return nlohmann::json(part).dump(-1, ' ', as_ascii, nlohmann::json::error_handler_t::replace);
    };
    // JSON itself escapes only the characters below a space.
    std::string json = dump(text, false);
    for (std::size_t at = 0; at < json.size(); ++at) {
        const std::size_t size = control_character_size(std::string_view{json}.substr(at));
        if (size == 0) continue;
        const std::string escaped = dump(std::string_view{json}.substr(at, size), true);
        json.replace(at, size, escaped, 1, escaped.size() - 2);
    }
    return json;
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
