#ifdef _WIN32

#include <instep/client/win32_keys.hpp>

#include <windows.h>

namespace instep {
namespace {

class RealSystem final : public Win32System {
public:
    std::uint32_t message_time() override { return static_cast<std::uint32_t>(GetMessageTime()); }
    bool is_down(int virtual_key) override { return GetKeyState(virtual_key) < 0; }

    void capture_mouse(void* window) override {
        if (window != nullptr) {
            SetCapture(static_cast<HWND>(window));
        } else {
            ReleaseCapture();
        }
    }
};

/// It has no state, so every adapter can share it.
Win32System& real_system() {
    static RealSystem system;
    return system;
}

}  // namespace

Win32Keys::Win32Keys(KeyManager& keys) : Win32Keys{keys, real_system()} {}

}  // namespace instep

#endif
