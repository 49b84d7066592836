#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <instep/sim/external.hpp>
#include <instep/sim/game.hpp>

/// A libretro core and a game for it. Players are refused unless theirs are the same as the server's.
struct Cartridge {
    std::string core_name;
    std::string core_version;
    std::vector<std::uint8_t> game;
    /// These may differ from machine to machine.
    std::string core_path;
    std::string game_path;

    /// From the files that the variables RETRO_CORE and RETRO_GAME name.
    static Cartridge from_environment();

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(core_name), CEREAL_NVP(core_version), CEREAL_NVP(game));
    }
};

/// The last frame that was shown, as 0x00RRGGBB.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;
};

/// The adapter. A core keeps all its state in globals.
class Core {
public:
    static constexpr bool uses_globals = true;
    using Content = Cartridge;
    /// For each port, a bit for each of libretro's joypad buttons.
    using Pads = std::array<std::uint16_t, 2>;

    explicit Core(const Cartridge& cartridge);

    void save(instep::Bytes& bytes);
    void load(instep::ByteView bytes);
    void run(const Pads& pads, bool is_shown);

    /// Only a tick that is shown changes it, and those run on the thread that draws.
    static const Picture& picture();
    static float aspect_ratio();
};
