#include <instep/server/main.hpp>

#include "skirmish.hpp"

int main(int argc, char** argv) {
    return instep::server_main<skirmish::Skirmish>(argc, argv);
}
