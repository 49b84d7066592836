#pragma once

#include <cstdint>
#include <string_view>

#include "widgets.hpp"

namespace instep {

/// A card that says what the connection is doing, or how it ended.
struct Notice {
    std::string_view title;
    std::string_view detail;
    Color color = theme::text;
    /// Shows that something is still going on.
    bool is_busy = false;
    /// The labels of its buttons. Enter accepts, if there is a label for that, and Escape dismisses.
    std::string_view accept{};
    std::string_view dismiss{};
};

enum class Reply : std::uint8_t { none, accepted, dismissed };

/// Draws one frame of it and reads that frame's input.
[[nodiscard]] Reply show_notice(Window& window, const Notice& notice);

}  // namespace instep
