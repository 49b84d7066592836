#pragma once

#include <string_view>

#include "protocol/crypto.hpp"
#include "protocol/text.hpp"

namespace instep {

/// `fields` is a ticket up to its last dot.
[[nodiscard]] inline SecretKey ticket_signature(std::string_view fields, std::string_view key) {
    return hmac_sha256(bytes_of(key), {bytes_of(fields)});
}

}  // namespace instep
