#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <instep/sim/detail/bytes.hpp>

// Every std::string in Instep is UTF-8, on Windows too.

namespace instep {

/// Well-formed UTF-8 of at most `max_name_bytes`. It may be empty.
[[nodiscard]] bool is_valid_name(std::string_view name);

namespace detail {
[[nodiscard]] std::string quote(std::string_view text);
}

/// Whatever is not a character becomes U+FFFD.
[[nodiscard]] std::u32string decode_utf8(std::string_view text);
[[nodiscard]] std::string encode_utf8(std::u32string_view characters);

/// Whether it has a character that a terminal or a file manager would obey or hide: a control character, a line
/// separator, a mark of direction or a space of no width.
[[nodiscard]] bool has_control_character(std::string_view text);
/// Escapes those characters in one line of JSON. JSON itself escapes only the ones below a space.
[[nodiscard]] std::string escape_control_characters(std::string_view json);

/// Any bytes as a JSON string: one line, with control characters escaped. Invalid UTF-8 becomes U+FFFD.
/// This is a reference so that calling it on a std::string cannot find std::quoted instead.
inline constexpr auto& quoted = detail::quote;

[[nodiscard]] std::filesystem::path path_from_utf8(std::string_view text);
[[nodiscard]] std::string path_to_utf8(const std::filesystem::path& path);

/// Sixteen lower-case hex digits, as hashes are always shown.
[[nodiscard]] std::string hash_text(std::uint64_t hash);

[[nodiscard]] std::string to_hex(ByteView bytes);
/// Nothing unless `text` is pairs of hex digits, in either case.
[[nodiscard]] std::optional<Bytes> from_hex(std::string_view text);

[[nodiscard]] inline ByteView bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

[[nodiscard]] inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace instep
