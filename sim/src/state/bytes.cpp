#include <instep/sim/detail/bytes.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace instep {

namespace detail {

XXH64_hash_t hash_with_avx2(const void* bytes, size_t size);

}  // namespace detail

std::uint64_t hash_bytes(ByteView bytes) {
#ifdef INSTEP_HASH_AVX2
    if (__builtin_cpu_supports("avx2")) return detail::hash_with_avx2(bytes.data(), bytes.size());
#endif
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace instep
