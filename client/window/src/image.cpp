#include <instep/window/canvas.hpp>

#include <cstring>
#include <limits>
#include <string>
#include <utility>

#include <instep/sim/error.hpp>

// Static, so that a game can have its own copy of stb_image.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS instep::Image::max_side
#include <stb_image.h>

namespace instep {

Image::Image(int width, int height, std::vector<Color> pixels)
    : width_{width}, height_{height}, pixels_{std::make_shared<const std::vector<Color>>(std::move(pixels))} {
    if (width < 1 || height < 1 || width > max_side || height > max_side) {
        throw Error{"an image's sides must be from 1 to " + std::to_string(max_side) + " pixels"};
    }
    if (std::cmp_not_equal(pixels_->size(), width * height)) throw Error{"an image needs width * height pixels"};
}

Image Image::part(int left, int top, int width, int height) const {
    if (left < 0 || top < 0 || width < 1 || height < 1 || width > width_ - left || height > height_ - top)
        throw Error{"a part must lie within its image, which is " + std::to_string(width_) + " by " +
                    std::to_string(height_)};
    std::vector<Color> part;
    for (std::ptrdiff_t y = top; y < top + height; ++y) {
        const auto row = pixels_->begin() + y * width_ + left;
        part.insert(part.end(), row, row + width);
    }
    return {width, height, std::move(part)};
}

std::vector<Image> Image::frames(int columns, int rows) const {
    if (columns < 1 || rows < 1 || width_ % columns != 0 || height_ % rows != 0) {
        throw Error{"an image of " + std::to_string(width_) + " by " + std::to_string(height_) +
                    " does not divide into " + std::to_string(columns) + " by " + std::to_string(rows) + " frames"};
    }
    const int width = width_ / columns;
    const int height = height_ / rows;
    std::vector<Image> frames;
    frames.reserve(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
    for (int index = 0; index < columns * rows; ++index)
        frames.push_back(part(index % columns * width, index / columns * height, width, height));
    return frames;
}

Image Image::from_png(ByteView png) {
    if (!std::in_range<int>(png.size())) throw DecodeError{"cannot read the PNG: it is over 2 GiB"};
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> decoded{
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()), &width,
                              &height, nullptr, STBI_rgb_alpha),
        stbi_image_free};
    if (!decoded) {
        const char* reason = stbi_failure_reason();
        throw DecodeError{std::string{"cannot read the PNG: "} + (reason != nullptr ? reason : "it is damaged")};
    }
    std::vector<Color> pixels(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    std::memcpy(static_cast<void*>(pixels.data()), decoded.get(), pixels.size() * sizeof(Color));
    return {width, height, std::move(pixels)};
}

}  // namespace instep
