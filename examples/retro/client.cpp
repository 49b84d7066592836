#include <instep/app/client_main.hpp>

#include "retro.hpp"

namespace {

struct Painter {
    static void draw(instep::Canvas& canvas, const instep::View<Retro>& /*view*/,
                     const instep::FrameTiming& /*timing*/) {
        const Picture& picture = Core::picture();
        const float width = std::min(canvas.size().x, canvas.size().y * Core::aspect_ratio());
        canvas.clear(instep::black);
        canvas.blit({picture.pixels.data(), picture.width, picture.height},
                    instep::Rect::around(canvas.size() / 2, {width, width / Core::aspect_ratio()}));
    }
};

}  // namespace

int main(int argc, char** argv) {
    return instep::client_main<Retro, Painter>(argc, argv, {.title = "Retro", .width = 896, .height = 672});
}
