#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <instep/window/window.hpp>

// What a platform supplies. Exactly one of the win32 and sdl folders is linked.

namespace instep {

/// What a backend has heard from the user.
struct WindowInput {
    KeyManager keys;
    /// UTF-8, with '\b' for each Backspace.
    std::string typed;
    bool closed = false;
    bool is_editing = false;

    /// While text is edited, a frame's events end at the key that moves on to another field, so that in a slow frame
    /// the characters on either side of it still land in the right one.
    [[nodiscard]] bool ends_frame() const { return is_editing && (keys.is_held(Key::tab) || keys.is_held(Key::enter)); }
};

class Backend {
public:
    virtual ~Backend() = default;

    /// Empties the event queue, or stops after a key press if `WindowInput::ends_frame`.
    virtual void poll() = 0;
    /// The back buffer, at the window's size. Valid until the next `poll`.
    [[nodiscard]] virtual Surface surface() = 0;
    virtual void present() = 0;

    virtual void set_title(const std::string& title) = 0;
    virtual void set_text_input(bool enabled) = 0;

    /// Surface pixels per unit of pointer position.
    [[nodiscard]] virtual float pixel_density() const = 0;
    /// Of the display that the window is on, in Hz. 0 or 1 if unknown.
    [[nodiscard]] virtual int refresh_rate() const = 0;
    [[nodiscard]] virtual bool is_minimized() const = 0;
};

/// `input` must outlive the result.
[[nodiscard]] std::unique_ptr<Backend> open_backend(const WindowOptions& options, WindowInput& input);

/// The largest scale, up to `limit`, at which `size` fits in `room`.
[[nodiscard]] inline float fitting_scale(Point size, Point room, float limit = std::numeric_limits<float>::max()) {
    return std::min({limit, room.x / size.x, room.y / size.y});
}

/// One character's shape. Distances are in pixels.
struct GlyphMask {
    int left = 0;  ///< From the pen to the first column.
    int top = 0;   ///< From the baseline down to the first row.
    int width = 0;
    int height = 0;
    float advance = 0;
    std::vector<std::uint8_t> coverage;
};

class SystemFont {
public:
    virtual ~SystemFont() = default;

    /// `size` is the em height in pixels.
    [[nodiscard]] virtual GlyphMask render(char32_t character, int size, bool bold) = 0;
};

/// Needs no window and no display.
[[nodiscard]] std::unique_ptr<SystemFont> open_system_font();

}  // namespace instep
