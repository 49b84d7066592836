#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace instep {

inline constexpr std::uint16_t default_port = 7777;

struct Address {
    /// A name or a numeric address, without brackets.
    std::string host;
    std::uint16_t port = default_port;

    bool operator==(const Address&) const = default;
};

/// Reads "host:7777" or "[::1]:7777". Without a port, it is `default_port`. Throws Error for anything else.
[[nodiscard]] Address parse_address(std::string_view text);

/// Whether a host, by its usual spellings, is this machine alone.
[[nodiscard]] inline bool is_loopback(std::string_view host) {
    return host.starts_with("127.") || host == "::1" || host == "localhost";
}

[[nodiscard]] std::string to_string(const Address& address);

}  // namespace instep
