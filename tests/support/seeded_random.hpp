#pragma once

#include <cstdint>
#include <span>

#define SODIUM_STATIC
#include <sodium.h>

#include <instep/sim/rng.hpp>

namespace instep::test {

/// From now on, every key in this program comes from this seed, so that a recorded handshake can be played again.
inline void seed_keys(std::uint64_t seed) {
    static Rng rng{0};
    static randombytes_implementation source{
        .implementation_name = [] { return "seeded"; },
        .random = []() -> std::uint32_t { return rng.next(); },
        .buf =
            [](void* buffer, std::size_t size) {
                for (auto& byte : std::span{static_cast<std::uint8_t*>(buffer), size}) {
                    byte = static_cast<std::uint8_t>(rng.next());
                }
            }};
    randombytes_set_implementation(&source);
    if (sodium_init() >= 0) rng = Rng{seed};  // Its first call draws some bytes.
}

}  // namespace instep::test
