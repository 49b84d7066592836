#include <optional>

#include "client_group.hpp"
#include "notice.hpp"
#include "screen_context.hpp"
#include "start_dialog.hpp"

namespace instep {
namespace {

/// What the player wants after a match.
enum class Next : std::uint8_t { again, password, back, quit };

/// Nothing while the match itself is all there is to see.
std::optional<Notice> notice_for(const AnyView& view, const ClientCommand& command, bool was_kicked) {
    const std::string_view where = command.offline ? std::string_view{"On this machine"} : command.connect.address;
    const std::string_view back = command.asks_where ? "Back" : "Quit";
    const auto busy = [](std::string_view title, std::string_view detail, Color color = theme::text) {
        return Notice{.title = title, .detail = detail, .color = color, .is_busy = true, .dismiss = "Cancel"};
    };
    const auto ended = [&](std::string_view title, Color color, std::string_view accept) {
        return Notice{.title = title, .detail = view.message, .color = color, .accept = accept, .dismiss = back};
    };
    switch (view.status) {
        case Status::connecting: return busy("Connecting", where);
        case Status::waiting: return busy("Waiting for players", "The match starts when enough have joined.");
        case Status::loading: return view.has_state ? std::nullopt : std::optional{busy("Joining", where)};
        case Status::reconnecting: return busy("Reconnecting", "The connection was lost.", theme::warning);
        case Status::paused:
            return Notice{.title = "Paused",
                          .detail = "The server has paused the match.",
                          .color = theme::text,
                          .is_busy = true,
                          .dismiss = "Leave"};
        case Status::finished: return ended("Match over", theme::text, "Play again");
        case Status::refused:
            return ended(was_kicked ? "Removed from the match" : "Refused", theme::failure, "Try again");
        case Status::disconnected: return ended("Disconnected", theme::failure, "Try again");
        case Status::failed: return ended("The match failed", theme::failure, "Play again");
        case Status::playing: break;
    }
    return std::nullopt;
}

/// One match in the window, from connecting to the player's answer to its last notice.
class MatchScreen {
public:
    MatchScreen(ScreenContext& context, const ClientCommand& command, AnyClient& client)
        : context_{context}, window_{context.window}, command_{command}, client_{client} {}

    Next run() {
        while (window_.next_frame()) {
            if (const std::optional<Next> next = frame()) return *next;
        }
        return Next::quit;
    }

private:
    std::optional<Next> frame() {
        submit_input();
        const AnyView view = client_.update_any();
        if (is_final(view.status)) {
            if (command_.json || command_.connect.leave_after) return Next::quit;
            if (client_.report().refusal == Reason::password) return Next::password;
        }

        if (view.has_state && view.tick > 0) {
            context_.presenter->draw(window_.canvas(), view, window_.timing());
        } else {
            context_.presenter->draw_title(window_.canvas(), window_.timing());
        }
        context_.overlay.frame(window_, {view.tick, view.confirmed_tick, view.hash, view.round_trip});

        const std::optional<Notice> notice =
            notice_for(view, command_, view.status == Status::refused && client_.report().refusal == Reason::kicked);
        if (!notice) return confirm_leaving();
        is_leaving_ = false;
        const Reply reply = show_notice(window_, *notice);
        if (reply == Reply::none) return std::nullopt;
        return reply == Reply::accepted ? Next::again : Next::back;
    }

    void submit_input() {
        if (command_.connect.session.bot) return;
        // Keys that answer a question are not for the game.
        FrameKeys idle;
        idle.pointer = window_.keys().pointer;
        context_.presenter->encode_input(is_leaving_ ? idle : window_.keys(), input_);
        client_.submit_encoded(input_);
    }

    std::optional<Next> confirm_leaving() {
        if (!is_leaving_) {
            is_leaving_ = window_.keys().was_pressed(Key::escape);
            return std::nullopt;
        }
        const Reply reply = show_notice(window_, {.title = "Leave the match?",
                                                  .detail = "It goes on while you decide.",
                                                  .accept = "Leave",
                                                  .dismiss = "Stay"});
        is_leaving_ = reply == Reply::none;
        return reply == Reply::accepted ? std::optional{Next::back} : std::nullopt;
    }

    ScreenContext& context_;
    Window& window_;
    const ClientCommand& command_;
    AnyClient& client_;
    Bytes input_;
    bool is_leaving_ = false;
};

/// Runs the start dialog and puts its answers in `command`. False if the window was closed instead.
bool ask_where(ScreenContext& context, ClientCommand& command, Answers& answers,
               std::optional<std::string> password_request) {
    StartDialog dialog{answers, std::move(password_request)};
    while (context.window.next_frame()) {
        context.presenter->draw_title(context.window.canvas(), context.window.timing());
        const std::optional<StartDialog::Choice> choice = dialog.frame(context.window);
        if (!choice) continue;

        remember_answers(answers_path(context.rules->info().identity.name), answers);
        SessionOptions& session = command.connect.session;
        command.offline = choice == StartDialog::Choice::offline;
        command.connect.address = answers.address;
        session.match = answers.match.empty() ? SessionOptions{}.match : answers.match;
        session.name = answers.name;
        session.password = answers.password;
        return true;
    }
    return false;
}

/// The command line's answers, and where it has none, those of last time.
Answers first_answers(const Rules& rules, const ClientCommand& command) {
    const SessionOptions& session = command.connect.session;
    Answers answers = command.asks_where ? recall_answers(answers_path(rules.info().identity.name))
                                         : Answers{.address = command.connect.address};
    if (session.match != SessionOptions{}.match) answers.match = session.match;
    if (!session.name.empty()) answers.name = session.name;
    answers.password = session.password;
    return answers;
}

}  // namespace

ClientReport play_in_window(ScreenContext& context, ClientCommand command) {
    Answers answers = first_answers(*context.rules, command);
    ClientReport last;
    Next next = command.asks_where ? Next::back : Next::again;
    while (next != Next::quit && (next != Next::back || command.asks_where)) {
        if (next != Next::again) {
            const auto request = next == Next::password ? std::optional{last.message} : std::nullopt;
            if (request) answers.password.clear();
            if (!ask_where(context, command, answers, request)) break;
        }
        ClientGroup clients{context.rules, command, context.reporter};
        next = MatchScreen{context, command, clients.client()}.run();
        last = clients.client().leave();
    }
    return last;
}

}  // namespace instep
