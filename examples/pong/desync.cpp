#include <instep/desync/main.hpp>

#include "pong.hpp"

int main(int argc, char** argv) {
    return instep::desync_main<Pong>(argc, argv);
}
