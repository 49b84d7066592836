#pragma once

#include <variant>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>

namespace instep {

/// Decodes a variant of messages. Throws `DecodeError`.
template <class Variant>
[[nodiscard]] Variant decode_one_of(ByteView body) {
    if (body.empty() || std::to_integer<std::size_t>(body.front()) >= std::variant_size_v<Variant>) {
        throw DecodeError{"a message is of no known type"};
    }
    return decode<Variant>(body);
}

}  // namespace instep
