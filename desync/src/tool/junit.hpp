#pragma once

#include <string>

#include <instep/desync/detail/verdict.hpp>

namespace instep::detail {

/// One test suite with a case for each verdict. A desync is a failure, and anything else that went wrong an error.
[[nodiscard]] std::string junit_xml(const std::string& suite, const Verdicts& verdicts);

}  // namespace instep::detail
