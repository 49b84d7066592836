#pragma once

#include <string_view>

#if defined(_WIN32)
#define INSTEP_SYSTEM "windows"
#elif defined(__APPLE__)
#define INSTEP_SYSTEM "darwin"
#elif defined(__EMSCRIPTEN__)
#define INSTEP_SYSTEM "emscripten"
#elif defined(__linux__)
#define INSTEP_SYSTEM "linux"
#else
#define INSTEP_SYSTEM "other"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define INSTEP_PROCESSOR "x86_64"
#elif defined(__i386__) || defined(_M_IX86)
#define INSTEP_PROCESSOR "i686"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define INSTEP_PROCESSOR "aarch64"
#elif defined(__arm__)
#define INSTEP_PROCESSOR "arm"
#elif defined(__s390x__)
#define INSTEP_PROCESSOR "s390x"
#elif defined(__wasm__)
#define INSTEP_PROCESSOR "wasm"
#else
#define INSTEP_PROCESSOR "other"
#endif

#define INSTEP_QUOTE(text) #text
#define INSTEP_NUMBER(macro) INSTEP_QUOTE(macro)
#if defined(__clang__) && defined(_LIBCPP_VERSION)
#define INSTEP_COMPILER "clang/libc++ " INSTEP_NUMBER(__clang_major__)
#elif defined(__clang__)
#define INSTEP_COMPILER "clang " INSTEP_NUMBER(__clang_major__)
#elif defined(__GNUC__)
#define INSTEP_COMPILER "gcc " INSTEP_NUMBER(__GNUC__)
#else
#define INSTEP_COMPILER "msvc " INSTEP_NUMBER(_MSC_VER)
#endif

// Visual Studio has no macro for its optimiser, so its debug runtime stands for that.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#define INSTEP_OPTIMISATION "fast-math"
#elif defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
#define INSTEP_OPTIMISATION "optimised"
#else
#define INSTEP_OPTIMISATION "unoptimised"
#endif

#ifdef NDEBUG
#define INSTEP_ASSERTS "NDEBUG"
#else
#define INSTEP_ASSERTS "asserts"
#endif

namespace instep::detail {

/// How the file that includes this is being compiled, such as "linux-x86_64, gcc 12, optimised, NDEBUG". It is not
/// `inline`, so that each file has its own.
constexpr std::string_view build_name =
    INSTEP_SYSTEM "-" INSTEP_PROCESSOR ", " INSTEP_COMPILER ", " INSTEP_OPTIMISATION ", " INSTEP_ASSERTS;

}  // namespace instep::detail

#undef INSTEP_ASSERTS
#undef INSTEP_COMPILER
#undef INSTEP_NUMBER
#undef INSTEP_OPTIMISATION
#undef INSTEP_PROCESSOR
#undef INSTEP_QUOTE
#undef INSTEP_SYSTEM
