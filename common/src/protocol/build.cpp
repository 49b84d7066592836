#include "build.hpp"

// common/CMakeLists.txt defines both macros.

namespace instep {

std::string_view library_version() {
    return INSTEP_VERSION;
}

std::string build_description() {
    return INSTEP_BUILD;
}

}  // namespace instep
