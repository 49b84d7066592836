#include <instep/desync/main.hpp>

#include "retro.hpp"

int main(int argc, char** argv) {
    return instep::desync_main<Retro>(argc, argv);
}
