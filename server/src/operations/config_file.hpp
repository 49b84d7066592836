#pragma once

#include <string>
#include <vector>

#include <instep/sim/detail/settings.hpp>

#include "os/program.hpp"

namespace instep {

/// A value for one of the game's settings, as text.
struct GameSetting {
    Setting setting;
    /// Where it was given, such as "server.toml:12" or "--set".
    std::string origin;
};

/// Gives each key of a TOML file to the option of the same name, unless the command line or the environment has already
/// set that option. Returns the `[set]` table. Throws Error, with the line, for an unknown key or a bad value.
[[nodiscard]] std::vector<GameSetting> apply_config_file(const std::string& path, CLI::App& app);

}  // namespace instep
