#include <instep/window/window.hpp>

#include <utility>

#include <fmt/format.h>

#include "backend.hpp"
#include "frame_clock.hpp"
#include "os/clock.hpp"
#include "typing.hpp"

namespace instep {
namespace {

constexpr int unknown_display_rate = 60;
/// Nobody sees these frames, but the loop must keep reading events and submitting input.
constexpr int minimized_rate = 20;

}  // namespace

struct Window::State {
    explicit State(WindowOptions given)
        : options{std::move(given)},
          canvas{{options.width, options.height}},
          backend{open_backend(options, input)},
          display_rate{backend->refresh_rate()} {}

    [[nodiscard]] Duration period() const {
        if (options.frame_rate < 0) return {};
        int rate = options.frame_rate;
        if (rate == WindowOptions::display_rate) rate = display_rate > 1 ? display_rate : unknown_display_rate;
        return Duration{std::chrono::seconds{1}} / (backend->is_minimized() ? minimized_rate : rate);
    }

    void each_second() {
        const float rate = clock.timing().frames_per_second;
        backend->set_title(fmt::format("{} - FPS {:.0f} - DT {:.2f} ms", options.title, rate, std::milli::den / rate));
        display_rate = backend->refresh_rate();
    }

    WindowOptions options;
    WindowInput input;
    Canvas canvas;
    std::unique_ptr<Backend> backend;
    int display_rate;
    FrameClock clock{local_now()};
    FrameKeys keys;
    bool wants_text_input = false;
};

Window::Window(const WindowOptions& options) : state_{std::make_unique<State>(options)} {}

Window::~Window() = default;

bool Window::next_frame() {
    State& state = *state_;
    if (const bool wanted = std::exchange(state.wants_text_input, false); wanted != state.input.is_editing) {
        state.input.is_editing = wanted;
        state.backend->set_text_input(wanted);
    }
    state.backend->present();

    const LocalTime now = local_now();
    if (const LocalTime due = state.clock.finish_frame(now, state.period()); due > now) sleep_until(due);
    if (state.clock.start_frame(local_now())) state.each_second();

    // Events are read last, so that the frame sees the newest input.
    state.input.typed.clear();
    state.backend->poll();
    state.canvas.attach(state.backend->surface());
    const float density = state.backend->pixel_density();
    state.input.keys.map_pointer(state.canvas.origin() / density, state.canvas.scale() / density);
    state.keys = state.input.keys.take();
    return !state.input.closed;
}

Canvas& Window::canvas() {
    return state_->canvas;
}

const FrameKeys& Window::keys() const {
    return state_->keys;
}

const FrameTiming& Window::timing() const {
    return state_->clock.timing();
}

void Window::edit_text(std::string& text, std::size_t max_bytes) {
    state_->wants_text_input = true;
    apply_typing(text, std::exchange(state_->input.typed, {}), max_bytes);
}

}  // namespace instep
