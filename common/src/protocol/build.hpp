#pragma once

#include <string>
#include <string_view>

namespace instep {

/// Such as "0.1.0".
[[nodiscard]] std::string_view library_version();

/// The platform and compiler, such as "windows-x86_64, gcc 12".
[[nodiscard]] std::string build_description();

}  // namespace instep
