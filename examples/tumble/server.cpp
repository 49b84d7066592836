#include <instep/server/main.hpp>

#include "tumble.hpp"

int main(int argc, char** argv) {
    return instep::server_main<Tumble>(argc, argv);
}
