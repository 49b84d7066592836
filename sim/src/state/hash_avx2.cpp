// xxHash once more, compiled with AVX2 where sim/CMakeLists.txt can arrange that. Nothing else may be included here:
// the linker could keep this file's copy of an inline function, and run it on a processor without AVX2.

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace instep::detail {

XXH64_hash_t hash_with_avx2(const void* bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

}  // namespace instep::detail
