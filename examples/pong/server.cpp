#include <instep/server/main.hpp>

#include "pong.hpp"

int main(int argc, char** argv) {
    return instep::server_main<Pong>(argc, argv);
}
