#pragma once

#include <cstddef>

namespace instep {

/// Starts loading the memory at each address into the cache. Any address will do, since none is read.
///
/// A server that hosts many matches finds each client's small buffers cold on every tick, and waiting for them one by
/// one would be most of its own work. So the types that hold them have a `prefetch` that asks for all at once.
inline void prefetch_at([[maybe_unused]] const auto*... addresses) {
#ifdef __GNUC__
    (__builtin_prefetch(addresses), ...);
    asm volatile("");  // Or GCC finds that the callers have no effect, and drops them.
#endif
}

/// Likewise for the whole of an object.
void prefetch_whole(const auto& object) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < sizeof object; at += cache_line) {
        prefetch_at(reinterpret_cast<const std::byte*>(&object) + at);
    }
}

}  // namespace instep
