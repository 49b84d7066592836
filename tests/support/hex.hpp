#pragma once

#include <string>

#include "protocol/text.hpp"

namespace instep::test {

/// The bytes that these digits spell. Spaces are for the reader.
inline Bytes hex(std::string digits) {
    std::erase(digits, ' ');
    return from_hex(digits).value();
}

}  // namespace instep::test
