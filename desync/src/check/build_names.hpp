#pragma once

#include <optional>
#include <string>
#include <vector>

/// What can be told from names such as "linux-x86_64, gcc 12, optimised, NDEBUG". Older files have only two parts.
namespace instep::detail {

/// Why two builds with these names might give different results.
[[nodiscard]] std::string causes_between(const std::string& left, const std::string& right);

/// One of two builds that disagreed, if those at hand lack something that sets it apart from the other. A newer
/// compiler stands for an older one, unless the version is what differs.
[[nodiscard]] std::optional<std::string> missing_build(const std::string& left, const std::string& right,
                                                       const std::vector<std::string>& at_hand);

}  // namespace instep::detail
