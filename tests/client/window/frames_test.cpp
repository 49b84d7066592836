#include <chrono>

#include <instep/client/smoothing.hpp>

#include "frame_clock.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"
#include "typing.hpp"

using namespace instep;
using namespace std::chrono_literals;

namespace {

constexpr Duration period = Duration{1s} / 60;

/// Runs frames that cost 1 ms for `length`, with each sleep rounded up to a multiple of `timer`.
int count_frames(FrameClock& clock, LocalTime& now, Duration length, Duration timer) {
    int frames = 0;
    for (const LocalTime end = now + length; now < end; ++frames) {
        now += 1ms;
        const LocalTime due = clock.finish_frame(now, period);
        if (due > now) now = LocalTime{(due.time_since_epoch() + timer - 1ns) / timer * timer};
        clock.start_frame(now);
    }
    return frames;
}

/// Frames of an object that moves 5 a frame.
struct Mover {
    Smoothing smoothing;
    float x = 0;

    float frame(float correction = 0) {
        x += 5 + correction;
        smoothing.next_frame(period, correction != 0);
        return smoothing.place(1, {x, 0}).x;
    }
};

}  // namespace

TEST_CASE("frames keep their rate on a coarse timer") {
    LocalTime now{};
    FrameClock clock{now};
    CHECK(count_frames(clock, now, 60s, 15625us) == Approx(3600).margin(1));
    CHECK(clock.timing().frames_per_second == Approx(60).margin(1));
    CHECK(clock.timing().busy.count() == Approx(0.001));
}

TEST_CASE("frames missed in a stall are not made up for") {
    LocalTime now{};
    FrameClock clock{now};
    now += 30s;
    CHECK(count_frames(clock, now, 1s, 1us) <= 62);
}

TEST_CASE("typing edits whole characters within the limit") {
    std::string text;
    apply_typing(text, "\ba한글\b\r\n\x7F\xFF!", 16);
    CHECK(text == "a한!");
    apply_typing(text, "🎮b", 8);
    CHECK(text == "a한!b");
    CHECK(decode_utf8("ač한🎮\xC3") == U"ač한🎮\uFFFD");
}

TEST_CASE("smoothing adds no delay to movement that was not corrected") {
    Mover mover;
    for (int i = 1; i < 20; ++i) REQUIRE(mover.frame() == static_cast<float>(5 * i));
}

TEST_CASE("smoothing spreads a correction over a few frames") {
    Mover mover;
    mover.frame();
    float drawn = mover.frame();
    for (int i = 0; i < 30; ++i) {
        const float next = mover.frame(i == 0 ? 40.F : 0.F);
        REQUIRE(next - drawn < 15);
        REQUIRE(next - drawn >= 5);
        drawn = next;
    }
    CHECK(drawn == Approx(mover.x).margin(0.1));
}

TEST_CASE("smoothing keeps up while every frame is corrected") {
    Mover mover;
    float drawn = 0;
    for (int i = 0; i < 60; ++i) drawn = mover.frame(3);
    CHECK(drawn == Approx(mover.x).margin(0.5));
}

TEST_CASE("smoothing shows a teleport at once, and forgets what is gone") {
    Mover mover;
    mover.frame();
    CHECK(mover.frame(500) == 510);
    mover.smoothing.next_frame(period, false);
    CHECK(mover.frame(40) == 555);
}
