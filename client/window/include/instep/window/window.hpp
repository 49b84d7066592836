#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include <instep/client/key_manager.hpp>
#include <instep/window/canvas.hpp>

/// The entry header of `instep::window`. Each frame, a `Window` gives the `FrameKeys` and a `Canvas` to draw on.
namespace instep {

struct WindowOptions {
    static constexpr int display_rate = 0;
    static constexpr int uncapped = -1;

    std::string title = "Instep";
    /// The size of the canvas, and at first of the window, in pixels at 96 DPI.
    int width = 1280;
    int height = 768;
    /// Frames a second, `display_rate` or `uncapped`.
    int frame_rate = display_rate;
};

/// How fast frames are coming.
struct FrameTiming {
    using Seconds = std::chrono::duration<float>;

    Seconds delta{};                          ///< From the frame before to this one.
    Seconds busy{};                           ///< The part of `delta` that was not spent waiting.
    std::chrono::duration<double> running{};  ///< Since the window opened.
    float frames_per_second = 0;              ///< Over the last whole second.
};

/// A resizable, DPI-aware, double-buffered window: Win32 and GDI on Windows, SDL2 elsewhere. Its title shows FPS and
/// DT. Use one at a time, from the main thread.
///
///     instep::Window window{{.title = "Pong", .width = 800, .height = 480}};
///     while (window.next_frame()) {
///         client.submit(window.keys());
///         draw(window.canvas(), client.update());
///     }
class Window {
public:
    /// Throws `Error` if there is no display.
    explicit Window(const WindowOptions& options = {});
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Shows what was drawn, sleeps until the next frame is due, and reads events. False once the user has closed the
    /// window. On Windows it does not return while the title bar is being dragged.
    [[nodiscard]] bool next_frame();

    [[nodiscard]] Canvas& canvas();
    /// This frame's keys, with the pointer in the canvas's units.
    [[nodiscard]] const FrameKeys& keys() const;
    [[nodiscard]] const FrameTiming& timing() const;

    /// Applies this frame's typing, Backspace and paste to `text`, which stays valid UTF-8 of at most `max_bytes`.
    /// The input method is on only for frames that follow a call, so it never takes keys from a game.
    void edit_text(std::string& text, std::size_t max_bytes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Closes the console that Windows opened for a program started by a double click. Does nothing in a terminal, or on
/// other systems.
void close_own_console();

}  // namespace instep
