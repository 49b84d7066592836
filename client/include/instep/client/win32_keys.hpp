#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <instep/client/key_manager.hpp>

namespace instep {

/// The calls that `Win32Keys` makes back into Windows. Replace it to test input handling on any platform.
class Win32System {
public:
    virtual ~Win32System() = default;

    /// `GetMessageTime`: milliseconds, wrapping.
    [[nodiscard]] virtual std::uint32_t message_time() = 0;
    /// `GetKeyState`, which agrees with the messages retrieved so far.
    [[nodiscard]] virtual bool is_down(int virtual_key) = 0;
    /// `SetCapture`, or `ReleaseCapture` for a null window.
    virtual void capture_mouse(void* window) = 0;
};

/// Feeds a key manager from a window procedure. Keys are told apart by scan code, so neither the keyboard layout nor
/// an IME in Hangul mode moves them. The key manager and the system must outlive it.
///
///     if (adapter.handle(window, message, wparam, lparam)) return 0;
///     return DefWindowProcW(window, message, wparam, lparam);
class Win32Keys {
public:
#ifdef _WIN32
    explicit Win32Keys(KeyManager& keys);
#endif
    Win32Keys(KeyManager& keys, Win32System& system) : keys_{keys}, system_{system} {}

    /// Pass every message. True means that it must not reach `DefWindowProc`: that keeps Alt and F10 from opening
    /// the window's menu, while Alt+F4 still works.
    bool handle(void* window, unsigned message, std::uintptr_t wparam, std::intptr_t lparam);

    /// Call after emptying the message queue and before `take`. Releases the keys whose release Windows never
    /// reported: the first of two Shifts, the Windows key after Win+V, and any key during a drag.
    void flush();

private:
    void handle_key(bool down, int virtual_key, std::uint32_t flags);
    void press(Key key, int virtual_key);
    void commit_left_ctrl();

    KeyManager& keys_;
    Win32System& system_;
    /// The name under which Windows tracks each held key, or 0 where an IME has hidden it.
    std::array<int, key_count> virtual_keys_{};
    /// When a left Ctrl went down that may yet turn out to be the first half of AltGr.
    std::optional<std::uint32_t> left_ctrl_time_;
};

}  // namespace instep
