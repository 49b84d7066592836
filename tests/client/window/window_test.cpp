// These open a real window, so they are hidden from a plain run. The end-to-end tests run them on a virtual display.

#include <instep/window/window.hpp>

#include <string>

#include "os/clock.hpp"

#include "support/catch.hpp"

#ifdef _WIN32
#include "win32/gdi.hpp"
#endif

using namespace instep;

namespace {

void draw_frames(Window& window, int count) {
    const Image image{1, 1, {white}};
    for (int i = 0; i < count; ++i) {
        REQUIRE(window.next_frame());
        Canvas& canvas = window.canvas();
        canvas.clear(rgb(0x203040));
        canvas.rect({{i, 10}, {20, 20}}, white);
        canvas.circle({i, 50}, 10, white);
        canvas.line({0, 0}, {i, 90}, white);
        canvas.sprite(image, {i, 70}, {.width = 8});
        canvas.text({10, 10}, std::to_string(i));
    }
}

}  // namespace

TEST_CASE("by default frames are paced, and the wait does not spin", "[.][display]") {
    Window window{{.width = 160, .height = 100}};
    draw_frames(window, 10);
    const LocalTime start = local_now();
    const Duration start_cpu = thread_cpu_time();
    draw_frames(window, 60);
    const Duration elapsed = local_now() - start;
    CHECK(elapsed > Duration{std::chrono::seconds{1}} * 55 / 240);  // No display in a test is faster than 240 Hz.
    CHECK(thread_cpu_time() - start_cpu < elapsed / 2);
}

#ifdef _WIN32

TEST_CASE("no GDI object is created for a frame, and none outlives the window", "[.][display]") {
    const GdiCounts before = gdi_counts();
    {
        Window window{{.frame_rate = WindowOptions::uncapped}};
        draw_frames(window, 1);
        const GdiCounts warm = gdi_counts();
        CHECK(warm.created > before.created);
        draw_frames(window, 200);
        CHECK(gdi_counts().created == warm.created);
    }
    CHECK(gdi_counts().created - before.created == gdi_counts().deleted - before.deleted);
}

#endif
