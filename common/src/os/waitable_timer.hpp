#pragma once

#ifdef _WIN32

#include <windows.h>

#include <instep/common/detail/time.hpp>

namespace instep {

/// The most precise auto-reset timer that this Windows has. The caller closes it.
[[nodiscard]] HANDLE create_waitable_timer();

/// Replaces any earlier deadline. The timer may fire slightly early, so read the clock again afterwards.
void set_waitable_timer(HANDLE timer, LocalTime deadline);

}  // namespace instep

#endif
