#include "version.hpp"

namespace instep {

std::string_view library_version() {
    return INSTEP_VERSION;  // From common/CMakeLists.txt.
}

}  // namespace instep
