#include <instep/window/canvas.hpp>

#include <cmath>
#include <limits>
#include <numbers>

#include <instep/sim/error.hpp>

#include "picture.hpp"
#include "protocol/text.hpp"
#include "support/catch.hpp"

using namespace instep;

namespace {

constexpr double pi = std::numbers::pi;

Image filled(int width, int height, Color color) {
    return {width, height, std::vector<Color>(static_cast<std::size_t>(width) * height, color)};
}

/// Each channel is within `tolerance` of 255.
bool close(std::uint32_t actual, std::uint32_t expected, int tolerance = 2) {
    for (const unsigned shift : {0U, 8U, 16U}) {
        const auto channel = [=](std::uint32_t color) { return static_cast<int>(color >> shift & 0xFFU); };
        if (std::abs(channel(actual) - channel(expected)) > tolerance) return false;
    }
    return true;
}

}  // namespace

TEST_CASE("a rectangle covers exactly its pixels, and blends if it is translucent") {
    Picture picture{40, 30};
    picture.canvas.rect({{5, 6}, {10, 4}}, rgb(0x2040FE));
    CHECK(picture.count(0x2040FE) == 40);
    CHECK(picture.at(5, 6) == 0x2040FE);
    CHECK(picture.at(14, 9) == 0x2040FE);
    picture.canvas.rect({{0, 0}, {40, 30}}, white.faded(0.5F));
    CHECK(close(picture.at(5, 6), 0x8F9FFE));
}

TEST_CASE("circles, rings, rounded boxes and lines have the area that geometry gives them") {
    Picture picture{200, 200};
    double expected = 0;
    SECTION("circle") {
        picture.canvas.circle({100.3, 99.6}, 60, white);
        expected = pi * 60 * 60;
    }
    SECTION("ring") {
        picture.canvas.circle({100, 100}, 60, white, {.outline = 4});
        expected = pi * (60 * 60 - 56 * 56);
    }
    SECTION("rounded box") {
        picture.canvas.rect({{20, 30}, {150, 80}}, white, {.corner_radius = 20});
        expected = 150 * 80 - (4 - pi) * 20 * 20;
    }
    SECTION("line") {
        picture.canvas.line({20, 30}, {140, 190}, white, 6);
        expected = 200 * 6 + pi * 3 * 3;
    }
    CHECK(picture.ink() == Approx(expected).epsilon(0.01));
}

TEST_CASE("the picture scales to fit its surface between black bars") {
    Picture picture{{40, 30}, 100, 60};
    picture.canvas.clear(white);
    CHECK(picture.canvas.scale() == 2);
    CHECK(picture.canvas.origin() == Point{10, 0});
    CHECK(picture.count(0) == 2 * 10 * 60);

    picture.canvas.circle({0, 0}, 500, rgb(0xFF0000));
    CHECK(picture.count(0xFF0000) == 80 * 60);
    CHECK(picture.count(0) == 2 * 10 * 60);
}

TEST_CASE("a sprite is tinted, faded or added") {
    Picture picture{16, 16};
    picture.canvas.clear(rgb(0x4080C0));
    const Image image = filled(7, 7, rgb(0xFF8040));
    const auto drawn = [&](const SpriteStyle& style) {
        picture.canvas.sprite(image, {8, 8}, style);
        CHECK(picture.count(0x4080C0) == 16 * 16 - 7 * 7);
        return picture.at(8, 8);
    };
    SECTION("plain") {
        CHECK(drawn({}) == 0xFF8040);
    }
    SECTION("tinted") {
        CHECK(close(drawn({.tint = rgb(0x80FF00)}), 0x808000));
    }
    SECTION("faded") {
        CHECK(close(drawn({.tint = white.faded(0.5F)}), 0x9F8080));
    }
    SECTION("added") {
        CHECK(drawn({.glow = true}) == 0xFFFFFF);
    }
}

TEST_CASE("the colour of transparent texels never fringes a scaled or turned sprite") {
    std::vector<Color> pixels(64, Color{255, 0, 0, 0});
    for (const int index : {27, 28, 35, 36}) pixels[index] = rgb(0x00FF00);
    Picture picture{64, 64};
    picture.canvas.sprite({8, 8, pixels}, {32, 32}, {.width = GENERATE(5.F, 37.F), .angle = GENERATE(0.F, 0.6F)});
    CHECK(picture.count(0) < 64 * 64);
    for (int i = 0; i < 64 * 64; ++i) REQUIRE((picture.at(i % 64, i / 64) & 0xFF00FFU) == 0);
}

TEST_CASE("a sprite turns clockwise and keeps its area") {
    std::vector<Color> pixels(400, black);
    for (int row = 0; row < 20; ++row) std::fill_n(pixels.begin() + row * 20 + 10, 10, white);
    const Image right_half{20, 20, pixels};

    Picture quarter{64, 64};
    quarter.canvas.sprite(right_half, {32, 32}, {.angle = std::numbers::pi_v<float> / 2});
    CHECK(quarter.at(32, 38) == 0xFFFFFF);
    CHECK(quarter.at(32, 26) == 0);

    Picture slanted{64, 64};
    slanted.canvas.sprite(right_half, {32, 32}, {.width = 40, .angle = -1});
    CHECK(slanted.ink() == Approx(800).epsilon(0.02));
}

TEST_CASE("a sprite is clipped at every edge") {
    const Image image = filled(8, 8, white);
    for (int x = -6; x < 17; ++x) {
        Picture picture{{11, 11}, 15, 11};
        picture.canvas.sprite(image, {x, x}, {.glow = true});
        const int side = std::max(0, std::min(x + 4, 11) - std::max(x - 4, 0));
        REQUIRE(picture.count(0xFFFFFF) == side * side);
    }
}

TEST_CASE("absurd coordinates draw nothing") {
    const float wild =
        GENERATE(std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity(), -1e30F);
    Picture picture{16, 16};
    const Image image = filled(4, 4, white);
    picture.canvas.rect({{wild, wild}, {4, 4}}, white);
    picture.canvas.circle({wild, 8}, 4, white);
    picture.canvas.line({wild, wild}, {wild, wild}, white);
    picture.canvas.sprite(image, {wild, 8});
    picture.canvas.sprite(image, {8, 8}, {.width = wild});
    picture.canvas.text({8, wild}, "A");
    CHECK(picture.ink() == 0);
}

TEST_CASE("a PNG is decoded with its alpha, and a damaged one is refused") {
    const Bytes png = from_hex(
                          "89504e470d0a1a0a0000000d4948445200000002000000010806000000f4227f8a000000"
                          "0e49444154789c63f8cfc000420d000f7a037e77e97f970000000049454e44ae426082")
                          .value_or(Bytes{});
    const Image image = Image::from_png(png);
    REQUIRE((image.width() == 2 && image.height() == 1));
    CHECK(image.pixels()[0] == Color{255, 0, 0, 255});
    CHECK(image.pixels()[1] == Color{0, 0, 255, 128});

    CHECK_THROWS_AS(Image::from_png(ByteView{png}.first(40)), DecodeError);
    CHECK_THROWS_AS(Image::from_png({}), DecodeError);
    CHECK_THROWS_WITH(Image(3, 3, {white}), mentions("width * height"));
}

TEST_CASE("text is aligned on its anchor") {
    const auto [align, left] =
        GENERATE(std::pair{Align::left, 1.F}, std::pair{Align::center, 0.5F}, std::pair{Align::right, 0.F});
    Picture picture{200, 40};
    const TextStyle style{.size = 24, .align = align};
    picture.canvas.text({100, 20}, "HHHH", style);
    const float width = picture.canvas.text_width("HHHH", style);
    CHECK(picture.ink() > 200);
    picture.canvas.rect({{100 - width * (1 - left), 9}, {width, 22}}, black);
    CHECK(picture.ink() == 0);
}

TEST_CASE("text that is too wide is cut short") {
    Picture picture{200, 40};
    CHECK(picture.canvas.text_width("Hi", {.max_width = 60}) == picture.canvas.text_width("Hi"));
    picture.canvas.text({0, 20}, "A name that goes on and on", {.max_width = 60});
    CHECK(picture.ink() > 50);
    picture.canvas.rect({{0, 0}, {61, 40}}, black);
    CHECK(picture.ink() == 0);
}

TEST_CASE("Latin, Cyrillic and Hangul characters each have a shape of their own") {
    const auto ink = [](std::string_view text) {
        Picture picture{64, 64};
        picture.canvas.text({8, 32}, text, {.size = 32});
        return picture.ink();
    };
    CHECK(ink("č") > ink("c"));
    CHECK(ink("Ж") > ink("Г"));
    CHECK(ink("한") > ink("하"));
    CHECK(ink("\xED\x95") == ink("\uFFFD"));
}
