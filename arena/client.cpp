#include <instep/app/client_main.hpp>
#include <instep/arena_view/painter.hpp>

int main(int argc, char** argv) {
    using namespace instep::arena;
    return instep::client_main<Arena, Painter>(
        argc, argv, {.title = "Arena", .width = screen_size.x.floor(), .height = screen_size.y.floor()});
}
