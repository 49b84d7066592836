#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "answers.hpp"
#include "widgets.hpp"

namespace instep {

/// Asks where to play and as whom. Tab moves on, and Enter connects.
class StartDialog {
public:
    enum class Choice : std::uint8_t { connect, offline };

    /// Edits `answers`, which must outlive it. A `password_request` from the server adds a field and is shown below.
    StartDialog(Answers& answers, std::optional<std::string> password_request);

    /// Draws one frame and reads its input. A choice comes with answers that are valid for it.
    [[nodiscard]] std::optional<Choice> frame(Window& window);

private:
    void move_focus(const FrameKeys& keys);
    [[nodiscard]] bool check_address();

    Answers& answers_;
    std::vector<TextField> fields_;
    std::string complaint_;
    /// A field, or one past them for the offline button.
    std::size_t focus_ = 0;
};

}  // namespace instep
