// Replays never reach the edges of the maths, such as overflow. The digest does.

#include <cstdio>

#include "build_name.hpp"
#include "support/maths_digest.hpp"

int main() {
    if (instep::test::maths_digest() == instep::test::golden_maths_digest) return 0;
    std::fputs("the maths gives other results on " BUILD_NAME "\n", stderr);
    return 1;
}
