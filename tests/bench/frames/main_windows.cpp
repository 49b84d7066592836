// Times an uncapped GDI frame of sprites against a bare clear-and-BitBlt loop, and fails if it costs over twice as
// much.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include <instep/sim/rng.hpp>
#include <instep/window/window.hpp>

#include "os/clock.hpp"
#include "win32/gdi.hpp"

using namespace instep;

namespace {

constexpr int sprite_side = 24;
constexpr int sprite_count = 500;
constexpr double allowed_ratio = 2;
constexpr int rounds = 15;
constexpr int frames_per_round = 40;

/// Translucent in every pixel, so that no shortcut applies.
Image translucent_sprite() {
    std::vector<Color> pixels;
    pixels.reserve(sprite_side * sprite_side);
    for (int i = 0; i < sprite_side * sprite_side; ++i) {
        pixels.push_back({200, 120, static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(40 + i % 200)});
    }
    return {sprite_side, sprite_side, pixels};
}

/// Appends each frame's length in microseconds.
void time_frames(std::vector<double>& times, const auto& frame) {
    for (int i = 0; i < frames_per_round; ++i) {
        const LocalTime start = local_now();
        frame();
        times.push_back(std::chrono::duration<double, std::micro>{local_now() - start}.count());
    }
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace

int main() {
    const WindowOptions options{.title = "Frame benchmark", .frame_rate = WindowOptions::uncapped};
    Window window{options};
    const Image sprite = translucent_sprite();
    Rng rng{1};
    const auto sprite_frame = [&](int count) {
        if (!window.next_frame()) return;
        window.canvas().clear(black);
        for (int i = 0; i < count; ++i) {
            const int x = rng.between(0, options.width);
            const int y = rng.between(0, options.height);
            window.canvas().sprite(sprite, {x, y}, {.tint = rgb(0xFFE0C0)});
        }
    };

    // The bare loop draws on the same window, from a back buffer of the same size.
    HDC screen = GetDC(FindWindowW(L"InstepWindow", nullptr));
    const DibSection buffer{options.width, options.height};
    const auto bare_frame = [&] {
        for (MSG message{}; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != 0;) DispatchMessageW(&message);
        PatBlt(buffer.context(), 0, 0, options.width, options.height, BLACKNESS);
        BitBlt(screen, 0, 0, options.width, options.height, buffer.context(), 0, 0, SRCCOPY);
    };

    std::vector<double> bare;
    std::vector<double> usual;
    std::vector<double> tenfold;
    for (int round = 0; round < rounds; ++round) {
        time_frames(bare, bare_frame);
        time_frames(usual, [&] { sprite_frame(sprite_count); });
        time_frames(tenfold, [&] { sprite_frame(10 * sprite_count); });
    }

    const double ratio = median(usual) / median(bare);
    std::printf("bare clear and BitBlt   %6.0f us\n", median(bare));
    std::printf("%5d sprites           %6.0f us  %.2f times bare (at most %.0f)\n", sprite_count, median(usual), ratio,
                allowed_ratio);
    std::printf("%5d sprites           %6.0f us\n", 10 * sprite_count, median(tenfold));
    return ratio <= allowed_ratio ? 0 : 1;
}
