#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include <instep/client/point.hpp>
#include <instep/sim/keys.hpp>

namespace instep {

inline constexpr auto key_count = static_cast<std::size_t>(Key::count);

/// A snapshot of the keyboard and mouse, from `KeyManager::take`. It is a value, so every reader sees the same.
class FrameKeys {
public:
    /// In the units set by `KeyManager::map_pointer`. Add a camera's position here to send world coordinates.
    Point pointer;

    [[nodiscard]] bool is_held(Key key) const { return held_[index(key)]; }
    /// Went down since the snapshot before, even if it is up again.
    [[nodiscard]] bool was_pressed(Key key) const { return pressed_[index(key)]; }
    /// Counted in snapshots, for menus. A game reads `Player::key`, which counts in ticks.
    [[nodiscard]] KeyState state(Key key) const {
        return key_state(is_held(key), was_pressed(key), was_active_[index(key)]);
    }

    /// Copies only what `Input` binds, so nothing else that the player types can leave the machine.
    template <KeyInput Input>
    operator Input() const {  // NOLINT(google-explicit-constructor): lets `submit` take a snapshot as it is.
        Input input{};
        for (const Key key : Input::bound) input.set(key, is_held(key), was_pressed(key));
        if constexpr (requires { input.pointer_x; }) {
            input.pointer_x = nearest_int16(pointer.x);
            input.pointer_y = nearest_int16(pointer.y);
        }
        return input;
    }

private:
    friend class KeyManager;

    static constexpr std::size_t index(Key key) { return static_cast<std::size_t>(key); }
    static std::int16_t nearest_int16(float value);

    std::bitset<key_count> held_;
    std::bitset<key_count> pressed_;
    std::bitset<key_count> was_active_;
};

/// Turns a window's key events into snapshots. It does no I/O: feed it with `Win32Keys`, with `feed` for SDL, or by
/// hand.
class KeyManager {
public:
    /// Presses of one key that can wait for `take`. Only a stalled loop gathers more, and those are dropped.
    static constexpr std::uint8_t max_waiting_presses = 4;

    /// Ignored without focus, and for a key that is already down.
    void press(Key key);
    void release(Key key);
    /// For keys that report a press or a release, but never both.
    void tap(Key key);
    void release_all();
    [[nodiscard]] bool is_held(Key key) const { return held_[FrameKeys::index(key)]; }

    /// Losing focus releases every key. One that is still down on return stays up until it is pressed again.
    void set_focus(bool focused);
    [[nodiscard]] bool has_focus() const { return focused_; }

    /// In the window's own pixels. Ignored without focus.
    void move_pointer(Point position);
    /// Snapshots report `(position - origin) / scale`, for a picture that is scaled to fit its window.
    void map_pointer(Point origin, float scale);

    /// Call once a frame. Two presses of one key since the last call come out in two successive snapshots.
    [[nodiscard]] FrameKeys take();

private:
    std::bitset<key_count> held_;
    std::bitset<key_count> was_active_;
    std::array<std::uint8_t, key_count> waiting_presses_{};
    bool focused_ = true;
    Point pointer_;
    Point origin_;
    float scale_ = 1;
};

}  // namespace instep
