#include <instep/arena/arena.hpp>
#include <instep/desync/trace.hpp>
#include <instep/sim/game_rules.hpp>

#include "build_name.hpp"

int main() {
    return instep::serve_trace(instep::GameRules<instep::arena::Arena>{}, BUILD_NAME);
}
