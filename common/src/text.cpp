#include <instep/common/text.hpp>

#include <charconv>

#include <spdlog/fmt/fmt.h>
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

std::string detail::quote(std::string_view text) {
    std::string json = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    // JSON lets U+0080 to U+009F through, but terminals obey them.
    for (auto at = json.find('\xC2'); at != std::string::npos; at = json.find('\xC2', at + 1)) {
        const auto code = static_cast<unsigned char>(json[at + 1]);
        if (code <= 0x9F) json.replace(at, 2, fmt::format("\\u{:04x}", code));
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
