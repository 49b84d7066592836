#include <instep/desync/main.hpp>

#include "tumble.hpp"

int main(int argc, char** argv) {
    return instep::desync_main<Tumble>(argc, argv);
}
