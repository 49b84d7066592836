#pragma once

#include <string_view>

namespace instep {

/// Such as "0.1.0".
[[nodiscard]] std::string_view library_version();

}  // namespace instep
