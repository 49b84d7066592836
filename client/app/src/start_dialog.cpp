#include "start_dialog.hpp"

#include <utility>

#include <instep/common/transport.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::string_view usual_address = "localhost:7777";
/// The longest host name, with a port.
constexpr std::size_t max_address_bytes = 259;
constexpr std::size_t max_password_bytes = 1024;

constexpr float card_width = 460;
constexpr float padding = 28;
constexpr float row_height = 70;
constexpr Point control{card_width - 2 * padding, 40};

}  // namespace

StartDialog::StartDialog(Answers& answers, std::optional<std::string> password_request)
    : answers_{answers},
      fields_{{"Server address", &answers.address, usual_address, max_address_bytes},
              {"Your name", &answers.name, "optional"},
              {"Match", &answers.match, "optional"}} {
    if (!password_request) return;
    focus_ = fields_.size();
    fields_.push_back({"Password", &answers.password, "", max_password_bytes, true});
    complaint_ = std::move(*password_request);
}

std::optional<StartDialog::Choice> StartDialog::frame(Window& window) {
    Canvas& canvas = window.canvas();
    const TextStyle complaint{.size = 14, .color = theme::failure, .max_width = control.x};
    const float complaint_height = paragraph(canvas, {}, complaint_, complaint, false);
    const float fields_height = row_height * static_cast<float>(fields_.size());
    const Rect card = place_card(canvas, {card_width, fields_height + complaint_height + control.y + 2 * padding + 8});
    draw_card(canvas, card, complaint_.empty() ? theme::text : theme::failure);

    Point corner = card.corner + Point{padding, padding + 18};
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        if (was_clicked(window.keys(), {corner, control})) focus_ = index;
        text_field(window, {corner, control}, fields_[index], focus_ == index);
        corner.y += row_height;
    }
    paragraph(canvas, {card.center().x, corner.y - 20}, complaint_, complaint);
    move_focus(window.keys());

    const Point half{control.x / 2 - 6, control.y};
    const Point left{corner.x, card.end().y - padding - half.y};
    const bool prefers_offline = focus_ == fields_.size();
    const bool connect = button(window, {left, half}, "Connect", !prefers_offline);
    const bool offline = button(window, {left + Point{control.x - half.x, 0}, half}, "Play offline", prefers_offline);
    if (offline) return Choice::offline;
    if (connect && check_address()) return Choice::connect;
    return std::nullopt;
}

void StartDialog::move_focus(const FrameKeys& keys) {
    const std::size_t stops = fields_.size() + 1;
    const bool tab = keys.was_pressed(Key::tab);
    const bool shift = keys.is_held(Key::left_shift) || keys.is_held(Key::right_shift);
    if ((tab && !shift) || keys.was_pressed(Key::down)) focus_ = (focus_ + 1) % stops;
    if ((tab && shift) || keys.was_pressed(Key::up)) focus_ = (focus_ + stops - 1) % stops;
}

bool StartDialog::check_address() {
    std::erase(answers_.address, ' ');  // Pasting often brings one along.
    if (answers_.address.empty()) answers_.address = usual_address;
    try {
        static_cast<void>(parse_address(answers_.address));
        return true;
    } catch (const Error& error) {
        complaint_ = error.what();
        focus_ = 0;
        return false;
    }
}

}  // namespace instep
