#pragma once

#include <memory>
#include <string_view>

#include <instep/sim/detail/rules.hpp>

namespace instep::test {

/// One of platform_faults.hpp by its struct's name, or null. The matrix's verifiers and the tests share it.
[[nodiscard]] std::shared_ptr<const Rules> platform_game(std::string_view name, bool mended);

}  // namespace instep::test
