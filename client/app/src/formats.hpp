#pragma once

#include <chrono>
#include <string>

namespace instep {

[[nodiscard]] std::string decimal(double value, int places);

/// As "2:05", or from an hour on as "1:02:05".
[[nodiscard]] std::string clock_text(std::chrono::duration<double> time);

}  // namespace instep
