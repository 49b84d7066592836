#pragma once

#include <functional>
#include <memory>

#include <instep/sim/game_rules.hpp>

namespace instep {

/// A whole dedicated server, with the options and the exit statuses of instep-server.
/// If `make` throws, say because a map is missing, that is reported like any other error.
int server_main(int argc, char** argv, const std::function<std::shared_ptr<const Rules>()>& make);

/// The same for a game with its default content: `int main(int argc, char** argv) { return server_main<G>(argc, argv);
/// }`
template <class G>
int server_main(int argc, char** argv) {
    return server_main(argc, argv, &make_rules<G>);
}

}  // namespace instep
