#include <instep/server/main.hpp>

#include "retro.hpp"

int main(int argc, char** argv) {
    return instep::server_main<Retro>(argc, argv);
}
