#include <instep/arena/arena.hpp>
#include <instep/server/main.hpp>

int main(int argc, char** argv) {
    return instep::server_main<instep::arena::Arena>(argc, argv);
}
