#include <instep/client/connect.hpp>
#include <instep/window/window.hpp>

#include "pong.hpp"

int main(int argc, char** argv) {
    auto client = instep::connect<Pong>(
        {.address = argc > 1 ? argv[1] : "localhost", .session = {.name = argc > 2 ? argv[2] : "player"}});
    instep::Window window{{.title = "Pong", .width = 800, .height = 480}};
    while (window.next_frame()) {
        client.submit(window.keys());
        const auto view = client.update();

        instep::Canvas& canvas = window.canvas();
        canvas.clear(instep::rgb(0x101418));
        canvas.circle(instep::mix(view.previous.ball, view.current.ball, view.blend), 8, instep::white);
        for (std::size_t seat = 0; seat < 2; ++seat) {
            const Pong::Side& side = view.current.sides[seat];
            const auto paddle = instep::mix(view.previous.sides[seat].paddle, side.paddle, view.blend);
            canvas.rect(instep::Rect::around(paddle, {20, Pong::paddle_reach * 2}), instep::white);
            canvas.text({200 + 400 * seat, 40}, side.player + " " + std::to_string(side.score),
                        {.size = 32, .align = instep::Align::center});
        }
        canvas.text({400, 440}, view.message, {.align = instep::Align::center});
    }
}
