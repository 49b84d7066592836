#pragma once

#include <functional>
#include <utility>

#include <instep/desync/detail/game_under_test.hpp>

/// The entry header of `instep::desync`. `desync_main` is the whole desync tool. For your own tests, testing.hpp has
/// its checks as functions that return a `Verdict`, and virtual_match.hpp has `VirtualMatch`.
namespace instep {

/// The whole of `instep-desync`, for this game. Returns the exit status.
int desync_main(const std::function<GameUnderTest()>& make_game, int argc, char** argv);

/// `draw` is the game's drawing code, if `check` is to make sure that it changes nothing.
template <class G>
int desync_main(int argc, char** argv, std::function<void(const G&)> draw = {}) {
    return desync_main([&] { return game_under_test<G>(std::move(draw)); }, argc, argv);
}

}  // namespace instep
