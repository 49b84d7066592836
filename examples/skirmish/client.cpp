// skirmish-client [ADDRESS]. Without an address it hosts the match itself, against a bot.
// Drag with the left button to select, and click the right one to send the selection.

#include <instep/client/connect.hpp>
#include <instep/client/point.hpp>
#include <instep/offline/local_server.hpp>

#include <SDL2/SDL.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>

#include "skirmish.hpp"

namespace skirmish {
namespace {

using View = instep::View<Skirmish>;

/// Turns mouse events into orders. The selection is this machine's own business, so it is no part of the state.
class Commander {
public:
    explicit Commander(instep::Client<Skirmish>& client) : client_{client} {}

    void handle(const SDL_MouseButtonEvent& click, const View& view) {
        const SDL_Point at{click.x, click.y};
        const bool pressed = click.state == SDL_PRESSED;
        if (click.button == SDL_BUTTON_LEFT && pressed) drag_start_ = at;
        if (click.button == SDL_BUTTON_LEFT && !pressed) select({drag_start_, at}, view);
        if (click.button == SDL_BUTTON_RIGHT && pressed) send_to({instep::Fixed{at.x}, instep::Fixed{at.y}});
    }

    bool has_selected(UnitId id) const { return selected_.contains(id); }

private:
    void select(const std::array<SDL_Point, 2>& corners, const View& view) {
        SDL_Rect box;
        SDL_EnclosePoints(corners.data(), 2, nullptr, &box);
        selected_.clear();
        for (const Unit& unit : view.current.units) {
            const SDL_Point position{unit.position.x.round(), unit.position.y.round()};
            if (unit.army == view.seat && SDL_PointInRect(&position, &box)) selected_.insert(unit.id);
        }
    }

    /// A selection too large for one input goes as several, which take a tick each.
    void send_to(Vec2 goal) {
        Order order{.goal = goal};
        for (const UnitId id : selected_) {
            order.units.push_back(id);
            if (order.units.size() < Order::max_units && id != *selected_.rbegin()) continue;
            client_.submit({{order}});
            order.units.clear();
        }
    }

    instep::Client<Skirmish>& client_;
    SDL_Point drag_start_{};
    std::set<UnitId> selected_;
};

void square(SDL_Renderer* renderer, instep::Point centre, float side, SDL_Color color) {
    const SDL_FRect rect{centre.x - side / 2, centre.y - side / 2, side, side};
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, SDL_ALPHA_OPAQUE);
    SDL_RenderFillRectF(renderer, &rect);
}

void draw(SDL_Renderer* renderer, const View& view, const Commander& commander, const std::vector<Vec2>& graves) {
    constexpr SDL_Color water{30, 62, 96}, grave{18, 24, 18}, selected{255, 255, 255};
    constexpr SDL_Color red{240, 96, 80}, blue{110, 180, 255};
    const SDL_Color grass = view.current.night ? SDL_Color{22, 32, 28} : SDL_Color{40, 56, 40};
    SDL_SetRenderDrawColor(renderer, grass.r, grass.g, grass.b, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer);
    const std::vector<std::uint8_t>& lakes = view.content.water[view.current.settings.map];
    for (std::size_t cell = 0; cell < lakes.size(); ++cell) {
        const instep::Point centre =
            (instep::Point{cell % columns, cell / columns} + instep::Point{0.5, 0.5}) * cell_size;
        if (lakes[cell] != 0) square(renderer, centre, cell_size, water);
    }
    for (const Vec2 position : graves) square(renderer, position, 3, grave);

    for (const Unit& unit : view.current.units) {
        const auto before = std::ranges::lower_bound(view.previous.units, unit.id, {}, &Unit::id);
        const Vec2 from = before == view.previous.units.end() ? unit.position : before->position;
        const SDL_Color color = commander.has_selected(unit.id) ? selected : unit.army == 0 ? red : blue;
        square(renderer, instep::mix(from, unit.position, view.blend), 3, color);
    }
    SDL_RenderPresent(renderer);
}

void play(SDL_Window* window, SDL_Renderer* renderer, const std::string& address) {
    // Re-simulating thousands of units buys an order nothing that its giver would notice.
    auto client = instep::connect<Skirmish>({.address = address, .session = {.prediction_window = 0}});
    Commander commander{client};
    std::vector<Vec2> graves;
    for (;;) {
        const View view = client.update();
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return;
            if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
                commander.handle(event.button, view);
        }
        for (const auto& effect : view.effects) graves.push_back(effect.value.position);
        if (is_final(view.status)) SDL_SetWindowTitle(window, view.message.c_str());
        draw(renderer, view, commander, graves);
        SDL_Delay(1);  // In case the display offers no vertical sync to wait for.
    }
}

}  // namespace
}  // namespace skirmish

int main(int argc, char** argv) {
    using namespace skirmish;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    if (SDL_CreateWindowAndRenderer(columns * cell_size, rows * cell_size, 0, &window, &renderer) != 0) {
        SDL_Log("%s", SDL_GetError());
        return 2;
    }
    SDL_SetWindowTitle(window, "Skirmish");

    if (argc > 1) {
        play(window, renderer, argv[1]);
    } else {
        const instep::LocalServer server{instep::make_rules<Skirmish>()};
        const auto opponent = instep::connect<Skirmish>({.address = server.address(), .session = {.bot = 1}});
        play(window, renderer, server.address());
    }
    SDL_Quit();
    return 0;
}
