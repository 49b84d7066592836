#include "core.hpp"

#include <dlfcn.h>
#include <libretro.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>

// NOLINTBEGIN(*-avoid-non-const-global-variables,*-convert-member-functions-to-static): a core's callbacks take no
// context

namespace {

using instep::Error;

/// What the core's callbacks need.
struct Frontend {
    void* library = nullptr;
    Cartridge cartridge;
    std::string folder;
    retro_pixel_format format = RETRO_PIXEL_FORMAT_0RGB1555;
    std::atomic<float> aspect_ratio = 4.F / 3;
    Core::Pads pads{};
    bool is_shown = false;
    Picture picture;
} frontend;

void* open_core(const std::string& path) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error{std::string{"cannot load the core: "} + dlerror()};
    return library;
}

template <class Function>
Function* find(void* library, const char* name) {
    void* function = dlsym(library, name);
    if (function == nullptr) throw Error{std::string{"this is no libretro core: it lacks "} + name};
    return reinterpret_cast<Function*>(function);
}

#define CORE(name) find<decltype(name)>(frontend.library, #name)

bool answer(unsigned question, void* data) {
    switch (question) {
        case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT: frontend.format = *static_cast<retro_pixel_format*>(data); break;
        case RETRO_ENVIRONMENT_GET_CAN_DUPE: *static_cast<bool*>(data) = true; break;
        case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY: *static_cast<const char**>(data) = frontend.folder.c_str(); break;
        // Bit 0 asks for video. Bit 1 stays set, since a core's sound chip is part of its state.
        case RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE: *static_cast<int*>(data) = frontend.is_shown ? 3 : 2; break;
        default: return false;
    }
    return true;
}

std::uint32_t pixel_at(const std::byte* row, std::size_t x) {
    std::uint32_t pixel = 0;
    const std::size_t size = frontend.format == RETRO_PIXEL_FORMAT_XRGB8888 ? 4 : 2;
    std::memcpy(&pixel, row + x * size, size);
    if (size == 4) return pixel;
    if (frontend.format == RETRO_PIXEL_FORMAT_0RGB1555) pixel = (pixel & 0x7FE0U) << 1U | (pixel & 0x1FU);
    return (pixel & 0xF800U) << 8U | (pixel & 0x7E0U) << 5U | (pixel & 0x1FU) << 3U;
}

void take_frame(const void* data, unsigned width, unsigned height, std::size_t pitch) {
    if (!frontend.is_shown || data == nullptr) return;
    Picture& picture = frontend.picture;
    picture.width = static_cast<int>(width);
    picture.height = static_cast<int>(height);
    picture.pixels.resize(std::size_t{width} * height);
    for (std::size_t y = 0; y < height; ++y) {
        const std::byte* row = static_cast<const std::byte*>(data) + y * pitch;
        for (std::size_t x = 0; x < width; ++x) picture.pixels[y * width + x] = pixel_at(row, x);
    }
}

std::int16_t button(unsigned port, unsigned device, unsigned /*index*/, unsigned id) {
    if (port >= frontend.pads.size() || device != RETRO_DEVICE_JOYPAD || id >= 16) return 0;
    return static_cast<std::int16_t>(frontend.pads[port] >> id & 1);
}

std::string variable(const char* name, const char* meaning) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') throw Error{std::string{"set "} + name + " to the path of " + meaning};
    return value;
}

}  // namespace

Cartridge Cartridge::from_environment() {
    Cartridge cartridge;
    cartridge.core_path = variable("RETRO_CORE", "a libretro core");
    cartridge.game_path = variable("RETRO_GAME", "a game for the core");
    retro_system_info info{};
    find<decltype(retro_get_system_info)>(open_core(cartridge.core_path), "retro_get_system_info")(&info);
    cartridge.core_name = info.library_name;
    cartridge.core_version = info.library_version;
    std::ifstream file{cartridge.game_path, std::ios::binary};
    if (!file) throw Error{"cannot read " + cartridge.game_path};
    cartridge.game.assign(std::istreambuf_iterator<char>{file}, {});
    return cartridge;
}

Core::Core(const Cartridge& cartridge) {
    frontend.library = open_core(cartridge.core_path);
    const Cartridge& kept = frontend.cartridge = cartridge;
    frontend.folder = std::filesystem::absolute(kept.game_path).parent_path().string();
    CORE(retro_set_environment)(answer);
    CORE(retro_set_video_refresh)(take_frame);
    CORE(retro_set_audio_sample)([](std::int16_t, std::int16_t) {});
    CORE(retro_set_audio_sample_batch)([](const std::int16_t*, std::size_t frames) { return frames; });
    CORE(retro_set_input_poll)([] {});
    CORE(retro_set_input_state)(button);
    CORE(retro_init)();
    const retro_game_info game{kept.game_path.c_str(), kept.game.data(), kept.game.size(), nullptr};
    if (!CORE(retro_load_game)(&game)) throw Error{kept.core_name + " cannot play " + kept.game_path};
    for (unsigned port = 0; port < frontend.pads.size(); ++port)
        CORE(retro_set_controller_port_device)(port, RETRO_DEVICE_JOYPAD);

    retro_system_av_info info{};
    CORE(retro_get_system_av_info)(&info);
    if (info.geometry.aspect_ratio > 0) frontend.aspect_ratio = info.geometry.aspect_ratio;
    run({}, false);  // Many cores cannot save until they have run a frame.
}

void Core::save(instep::Bytes& bytes) {
    bytes.resize(CORE(retro_serialize_size)());
    if (!CORE(retro_serialize)(bytes.data(), bytes.size())) throw Error{"the core cannot save its state"};
}

void Core::load(instep::ByteView bytes) {
    if (!CORE(retro_unserialize)(bytes.data(), bytes.size())) throw Error{"the core cannot load this state"};
}

void Core::run(const Pads& pads, bool is_shown) {
    frontend.pads = pads;
    frontend.is_shown = is_shown;
    CORE(retro_run)();
}

const Picture& Core::picture() {
    return frontend.picture;
}

float Core::aspect_ratio() {
    return frontend.aspect_ratio;
}

// NOLINTEND(*-avoid-non-const-global-variables,*-convert-member-functions-to-static)
