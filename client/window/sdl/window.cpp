#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <instep/client/sdl_keys.hpp>
#include <instep/sim/error.hpp>

#include "backend.hpp"
#include "sdl_functions.hpp"

namespace instep {
namespace {

class Video : public SdlFunctions {
public:
    Video() {
        // Without a display SDL would fall back to a driver that shows nothing, unless the drivers are named.
        // The hint is spelt out because SDL 2.0.20 has no macro for it.
        SDL_SetHint("SDL_VIDEODRIVER", "x11,wayland,cocoa,kmsdrm");
        if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
            throw Error{"cannot open a window: there is no display"};
        }
        // X11 shows shared memory directly, which costs less than sending each frame through OpenGL.
        if (std::string_view{SDL_GetCurrentVideoDriver()} == "x11") SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }

    [[noreturn]] void fail() const { throw Error{std::string{"cannot open a window: "} + SDL_GetError()}; }
};

class SdlBackend final : public Backend, private Video {
public:
    SdlBackend(const WindowOptions& options, WindowInput& input) : input_{input} {
        constexpr int title_bar_height = 40;
        SDL_Rect usable{};
        if (SDL_GetDisplayUsableBounds(0, &usable) != 0) fail();
        const Point wanted{options.width, options.height};
        const Point size = wanted * fitting_scale(wanted, {usable.w, usable.h - title_bar_height}, 1);
        window_.reset(SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       static_cast<int>(size.x), static_cast<int>(size.y),
                                       SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
        if (!window_) fail();
        SDL_StopTextInput();
    }

    void poll() override {
        SDL_Event event;
        while (SDL_PollEvent(&event) != 0) {
            feed(input_.keys, event);
            if (event.type == SDL_QUIT) input_.closed = true;
            if (event.type == SDL_TEXTINPUT) input_.typed += static_cast<const char*>(event.text.text);
            if (event.type == SDL_KEYDOWN) edit(event.key.keysym);
            if (event.type == SDL_KEYDOWN && input_.ends_frame()) break;
        }
    }

    Surface surface() override {
        screen_ = SDL_GetWindowSurface(window_.get());
        if (screen_ == nullptr) fail();
        pixels_.resize(static_cast<std::size_t>(screen_->w) * static_cast<std::size_t>(screen_->h));
        return {pixels_.data(), screen_->w, screen_->h, screen_->w};
    }

    void present() override {
        if (screen_ == nullptr) return;
        SDL_ConvertPixels(screen_->w, screen_->h, SDL_PIXELFORMAT_RGB888, pixels_.data(),
                          screen_->w * static_cast<int>(sizeof(std::uint32_t)), screen_->format->format,
                          screen_->pixels, screen_->pitch);
        SDL_UpdateWindowSurface(window_.get());
    }

    void set_title(const std::string& title) override { SDL_SetWindowTitle(window_.get(), title.c_str()); }

    void set_text_input(bool enabled) override {
        if (enabled) {
            SDL_StartTextInput();
        } else {
            SDL_StopTextInput();
        }
    }

    [[nodiscard]] float pixel_density() const override {
        int width = 0;
        SDL_GetWindowSize(window_.get(), &width, nullptr);
        return static_cast<float>(screen_->w) / static_cast<float>(width);
    }

    [[nodiscard]] int refresh_rate() const override {
        SDL_DisplayMode mode{};
        SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
        return mode.refresh_rate;
    }

    [[nodiscard]] bool is_minimized() const override {
        return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MINIMIZED) != 0;
    }

private:
    void edit(const SDL_Keysym& key) {
        if (key.sym == SDLK_BACKSPACE) input_.typed += '\b';
        // Ctrl with Alt is AltGr, which types a character.
        if (key.sym == SDLK_v && (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0 && (key.mod & KMOD_ALT) == 0) {
            const std::unique_ptr<char, decltype(SDL_free)> text{SDL_GetClipboardText(), SDL_free};
            input_.typed += text.get();
        }
    }

    WindowInput& input_;
    std::unique_ptr<SDL_Window, decltype(SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
    SDL_Surface* screen_ = nullptr;  ///< The window's own, in whatever format the display has.
    std::vector<std::uint32_t> pixels_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const WindowOptions& options, WindowInput& input) {
    return std::make_unique<SdlBackend>(options, input);
}

void close_own_console() {}

}  // namespace instep
