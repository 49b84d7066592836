#include <array>
#include <numbers>

#include <instep/sim/error.hpp>

#include "picture.hpp"
#include "support/catch.hpp"

using namespace instep;

namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// Red and green above blue and white.
Image quarters() {
    return {2, 2, {rgb(0xFF0000), rgb(0x00FF00), rgb(0x0000FF), white}};
}

}  // namespace

TEST_CASE("a blit stretches pixels without blurring, and is clipped") {
    const std::array<std::uint32_t, 6> pixels{0xFF0000, 0x00FF00, 0xABCDEF, 0x0000FF, 0xFFFFFF, 0xABCDEF};
    Picture picture{40, 40};
    picture.canvas.blit({pixels.data(), 2, 2, 3}, {{-5, 10}, {20, 40}});
    CHECK(picture.count(0xFF0000) == 5 * 20);
    CHECK(picture.count(0x00FF00) == 10 * 20);
    CHECK(picture.count(0xFFFFFF) == 10 * 10);
    picture.canvas.blit({}, {{}, {40, 40}});
    CHECK(picture.count(0) == 40 * 40 - 15 * 30);
}

TEST_CASE("a sheet is cut into frames, row by row") {
    const std::vector<Image> frames = quarters().frames(2, 2);
    CHECK(frames.at(2).pixels().front() == rgb(0x0000FF));
    CHECK(quarters().part(1, 0, 1, 2).pixels().back() == white);
    CHECK_THROWS_WITH(quarters().frames(3), mentions("does not divide"));
    CHECK_THROWS_AS(quarters().part(1, 1, 2, 1), Error);
}

TEST_CASE("a sprite is flipped before it is turned, whether it is small or large") {
    for (const float width : {20.F, 200.F}) {
        const auto top_left = [&](SpriteStyle style) {
            Picture picture{300, 300};
            style.width = width;
            style.sharp = true;
            picture.canvas.sprite(quarters(), {150, 150}, style);
            return picture.at(146, 146);
        };
        CHECK(top_left({}) == 0xFF0000);
        CHECK(top_left({.flip_x = true}) == 0x00FF00);
        CHECK(top_left({.flip_y = true}) == 0x0000FF);
        CHECK(top_left({.angle = pi / 2}) == 0x0000FF);
        CHECK(top_left({.angle = pi / 2, .flip_x = true}) == 0xFFFFFF);
    }
}

TEST_CASE("a large sprite keeps its area at any angle, is clipped, tinted and can glow") {
    const Image square{1, 1, {white}};
    for (int step = 1; step < 40; ++step) {
        Picture picture{300, 300};
        const float angle = static_cast<float>(step) * pi / 20;
        picture.canvas.sprite(square, {150, 150}, {.width = 200, .angle = angle});
        CHECK(std::abs(picture.ink() - 200 * 200) < 30);
        picture.canvas.clear(black);
        picture.canvas.sprite(square, {0, 300}, {.width = 200, .angle = angle});
        CHECK(std::abs(picture.ink() - 100 * 100) < 30);
    }
    Picture picture{300, 300};
    picture.canvas.clear(rgb(0x0000FF));
    picture.canvas.sprite(square, {150, 150}, {.width = 200, .angle = 1, .tint = rgb(0xFF0000), .glow = true});
    CHECK(picture.at(150, 150) == 0xFF00FF);
    picture.canvas.sprite(square, {150, 150}, {.width = 200, .angle = 1, .tint = rgb(0x00FF00)});
    CHECK(picture.at(150, 150) == 0x00FF00);
}

TEST_CASE("a polygon covers its area, also where it is concave") {
    const std::array<Point, 4> arrow{{{10, 10}, {90, 50}, {10, 90}, {40, 50}}};
    Picture picture{100, 100};
    picture.canvas.polygon(arrow, white);
    CHECK(std::abs(picture.ink() - 80 * 50 / 2.0) < 10);
    CHECK(picture.at(20, 50) == 0);
    picture.canvas.clear(black);
    picture.canvas.polygon(arrow, white, {.outline = 3});
    CHECK(picture.at(60, 50) == 0);
    CHECK(picture.at(50, 31) == 0xFFFFFF);
}
