#include <instep/arena/arena.hpp>
#include <instep/desync/main.hpp>

int main(int argc, char** argv) {
    return instep::desync_main<instep::arena::Arena>(argc, argv);
}
