#include <instep/common/transport.hpp>

#include <algorithm>
#include <charconv>

#include <instep/sim/error.hpp>

#include "protocol/text.hpp"

namespace instep {

Address parse_address(std::string_view text) {
    const auto invalid = [&](const char* why) { return Error{quoted(text) + " is not an address: " + why}; };

    std::string_view host = text;
    std::string_view rest;
    if (text.starts_with('[')) {
        const std::size_t close = text.find(']');
        if (close == std::string_view::npos) throw invalid("the ] is missing");
        host = text.substr(1, close - 1);
        rest = text.substr(close + 1);
    } else if (std::ranges::count(text, ':') > 1) {
        throw invalid("write an IPv6 address in brackets, as in [::1]:7777");
    } else if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        host = text.substr(0, colon);
        rest = text.substr(colon);
    }

    const auto is_unfit = [](unsigned char letter) { return letter <= ' ' || letter == '/'; };
    if (host.empty() || std::ranges::any_of(host, is_unfit)) throw invalid("expected HOST:PORT, as in 127.0.0.1:7777");
    if (rest.empty() && host.find_first_not_of("0123456789") == std::string_view::npos) {
        throw invalid("a port needs its host, as in 127.0.0.1:7777 for this machine or [::]:7777 for every interface");
    }
    Address address{.host = std::string{host}};
    if (rest.empty()) return address;

    const char* const end = rest.data() + rest.size();
    const auto [stop, error] = std::from_chars(rest.data() + 1, end, address.port);
    if (rest[0] != ':' || error != std::errc{} || stop != end) throw invalid("the port must be from 0 to 65535");
    return address;
}

std::string to_string(const Address& address) {
    const bool is_ipv6 = address.host.contains(':');
    return (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace instep
