#pragma once

#include <filesystem>
#include <functional>
#include <utility>

#include <instep/desync/detail/check.hpp>
#include <instep/desync/detail/verify.hpp>

/// The checks of `instep-desync` as one line each, for any test framework. When one fails, its result prints the tick,
/// the fields and the likely cause:
///
///     CHECK(instep::check_determinism<MyGame>());
///     CHECK(instep::verify_replays<MyGame>("tests/replays"));
namespace instep {

/// `check` on a match between bots. `draw` is the game's drawing code, if that is to be checked too.
template <class G>
[[nodiscard]] Verdict check_determinism(const BotMatch& match = {}, const CheckOptions& options = {},
                                        std::function<void(const G&)> draw = {}) {
    return check(game_under_test<G>(std::move(draw)), match, options);
}

/// `verify` on one file, or on every replay and report in or below a folder. Throws `Error` if the folder has none.
template <class G>
[[nodiscard]] Verdicts verify_replays(const std::filesystem::path& path, const CheckOptions& options = {},
                                      std::function<void(const G&)> draw = {}) {
    return verify_all(game_under_test<G>(std::move(draw)), find_replays({path}), {.check = options});
}

}  // namespace instep
