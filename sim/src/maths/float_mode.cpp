#include <instep/sim/detail/float_mode.hpp>

// Not every C library's environment includes SSE's two flags for denormals.
#if defined(__SSE2__) || defined(_M_X64)
#define INSTEP_HAS_SSE
#include <xmmintrin.h>
#endif

namespace instep::detail {

StandardFloatMode::StandardFloatMode() {
#ifdef INSTEP_HAS_SSE
    sse_control_ = _mm_getcsr();
#endif
    std::fegetenv(&environment_);
    std::fesetenv(FE_DFL_ENV);
#ifdef INSTEP_HAS_SSE
    _mm_setcsr(_MM_MASK_MASK);
#endif
}

StandardFloatMode::~StandardFloatMode() {
    std::fesetenv(&environment_);
#ifdef INSTEP_HAS_SSE
    _mm_setcsr(sse_control_);
#endif
}

}  // namespace instep::detail
