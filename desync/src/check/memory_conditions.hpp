#pragma once

#include <cstdint>
#include <functional>

namespace instep::detail {

/// What code finds in memory that it did not initialise, and where its allocations land.
struct MemoryConditions {
    std::uint8_t fill = 0;
    bool descending = false;
};

/// Runs `work` on a filled stack, with filled blocks of each small size on the allocator's free lists, to be handed out
/// in rising or falling order of address. Replacing `operator new` would be surer, but a library that users link into
/// their own tests must not. An allocator that delays reuse, as AddressSanitizer's does, sees only the stack's part.
void run_in(MemoryConditions conditions, const std::function<void()>& work);

}  // namespace instep::detail
