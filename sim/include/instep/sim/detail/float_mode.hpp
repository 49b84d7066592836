#pragma once

#include <cfenv>
#include <type_traits>

namespace instep::detail {

/// While it lives, the thread rounds to nearest and keeps denormals, whatever a driver or another library has set.
class StandardFloatMode {
public:
    StandardFloatMode();
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;
    ~StandardFloatMode();

private:
    std::fenv_t environment_{};
    [[maybe_unused]] unsigned sse_control_ = 0;
};

struct AnyFloatMode {};

template <class G>
concept AllowsFloats = requires { requires G::allow_floats; };

/// Surrounds each call of a game's code. It costs nothing for a game without floats.
template <class G>
using FloatModeOf = std::conditional_t<AllowsFloats<G>, StandardFloatMode, AnyFloatMode>;

}  // namespace instep::detail
