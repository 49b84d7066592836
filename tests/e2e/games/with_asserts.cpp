#include <instep/desync/main.hpp>

#include "side_effect.hpp"

namespace instep::test {
namespace {

/// A type of its own, so that its rules are compiled here.
struct CheckedTanks : Tanks {};

}  // namespace

int tool_with_asserts(int argc, char** argv) {
    Tanks::rule = assert_with_side_effect;
    return desync_main<CheckedTanks>(argc, argv);
}

}  // namespace instep::test
