#pragma once

#include <string>
#include <vector>

#include <instep/sim/detail/settings.hpp>

/// What a match's creator may ask for, as `ServerOptions::allowed_settings` lists it.
namespace instep {

/// Throws `Error` for a rule that names no setting of the game, or a value that the setting cannot have.
void check_allowed_settings(const Rules& rules, const std::vector<std::string>& allowed);

/// Throws `Error`, saying what is allowed, unless all of `asked` is.
void require_allowed(const std::vector<std::string>& allowed, const std::vector<Setting>& asked);

}  // namespace instep
