#pragma once

#include <functional>
#include <memory>

#include <instep/client/view.hpp>
#include <instep/common/log.hpp>
#include <instep/sim/game_rules.hpp>
#include <instep/window/window.hpp>

/// The entry header of `instep::app`. `client_main` is a whole client program, for which a game supplies a painter.
namespace instep {

/// A game's part in the client program, with its types erased.
class Presenter {
public:
    virtual ~Presenter() = default;

    virtual void draw(Canvas& canvas, const AnyView& view, const FrameTiming& timing) = 0;
    virtual void draw_title(Canvas& canvas, const FrameTiming& timing) = 0;
    virtual void encode_input(const FrameKeys& keys, Bytes& input) = 0;
};

/// `client_main` without the types. `make_presenter` is called only if a window opens.
int run_client(int argc, char** argv, const std::shared_ptr<const Rules>& rules, const WindowOptions& window,
               const std::function<std::unique_ptr<Presenter>()>& make_presenter, const LogSink& log = {});

namespace detail {

template <class G, class Painter>
class TypedPresenter final : public Presenter {
public:
    void draw(Canvas& canvas, const AnyView& view, const FrameTiming& timing) override {
        painter_.draw(canvas, View<G>{view}, timing);
    }

    void draw_title(Canvas& canvas, [[maybe_unused]] const FrameTiming& timing) override {
        if constexpr (requires { &Painter::draw_title; }) {
            painter_.draw_title(canvas, timing);
        } else {
            canvas.clear(black);
        }
    }

    void encode_input(const FrameKeys& keys, Bytes& input) override {
        if constexpr (requires { &Painter::input; }) {
            encode(painter_.input(keys), input);
        } else {
            const typename G::Input bound = keys;
            encode(bound, input);
        }
    }

private:
    Painter painter_{};
};

}  // namespace detail

/// A whole client program for the game `G`: the flags, events and exit statuses of `instep-client`, its start dialog,
/// notices and overlay, headless bots, offline play and the replay viewer. The game supplies only a painter:
///
///     struct Painter {
///         void draw(Canvas& canvas, const View<G>& view, const FrameTiming& timing);
///         void draw_title(Canvas& canvas, const FrameTiming& timing);  // Optional: behind the start dialog.
///         G::Input input(const FrameKeys& keys);                       // Optional if the input is `Keys<...>`.
///     };
///
/// The program keeps F3 and Escape for itself. Its dialogs need a canvas of at least 640 by 480.
/// If `log` is given, it receives the log in place of standard error.
template <class G, class Painter>
int client_main(int argc, char** argv, const WindowOptions& window, const LogSink& log = {}) {
    return run_client(
        argc, argv, make_rules<G>(), window, [] { return std::make_unique<detail::TypedPresenter<G, Painter>>(); },
        log);
}

}  // namespace instep
