#pragma once

#include <functional>
#include <memory>

#include <instep/server/server.hpp>
#include <instep/sim/game_rules.hpp>

/// The entry header of `instep::server`. `server_main` is a whole dedicated server, and `ServerHooks` holds the code of
/// yours that it calls. To run one inside a program of your own, use `Server` with `ServerOptions`.
namespace instep {

/// A dedicated server with the options and the exit statuses of instep-server.
/// If `make` throws, say because a map is missing, that is reported like any other error.
int server_main(int argc, char** argv, const std::function<std::shared_ptr<const Rules>()>& make,
                const AnyServerHooks& hooks = {});

/// The same for a game with its default content.
template <class G>
int server_main(int argc, char** argv) {
    return server_main(argc, argv, &make_rules<G>);
}

template <class G>
int server_main(int argc, char** argv, const ServerHooks<G>& hooks) {
    return server_main(argc, argv, &make_rules<G>, hooks);
}

}  // namespace instep
