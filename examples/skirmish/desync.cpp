#include <instep/desync/main.hpp>

#include "skirmish.hpp"

int main(int argc, char** argv) {
    return instep::desync_main<skirmish::Skirmish>(argc, argv);
}
