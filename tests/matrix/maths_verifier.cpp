// Replays never reach the edges of the maths, such as overflow. The digest does.

#include <cstdio>

#include "build_name.hpp"
#include "support/maths_digest.hpp"

int main() {
    using namespace instep::test;
    if (maths_digest() == golden_maths_digest && cmath_digest() == golden_cmath_digest) return 0;
    std::fputs("the maths gives other results on " BUILD_NAME "\n", stderr);
    return 1;
}
