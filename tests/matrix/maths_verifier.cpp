// Replays never reach the edges of the maths, such as overflow. The digest does. Nor does Arena have pointers
// or the other forms of cereal code.

#include <cstdio>

#include "build_name.hpp"
#include "support/dogfight.hpp"
#include "support/maths_digest.hpp"

int main() {
    using namespace instep::test;
    if (dogfight_digest(instep::GameRules<Dogfight>{}) != golden_dogfight_digest) {
        std::fputs("pointers and records give other bytes on " BUILD_NAME "\n", stderr);
        return 1;
    }
    if (maths_digest() == golden_maths_digest && cmath_digest() == golden_cmath_digest) return 0;
    std::fputs("the maths gives other results on " BUILD_NAME "\n", stderr);
    return 1;
}
