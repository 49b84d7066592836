#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "value.hpp"

namespace instep {

struct Alternative {
    std::size_t index;
};

/// A member's name, an element's index, a variant's alternative, a key, or text to add as it is. Few paths are ever
/// turned into text.
using PathStep = std::variant<std::string_view, std::size_t, Alternative, Value, std::string>;

/// Such as `monsters[17].position.x`.
[[nodiscard]] std::string path_text(const std::vector<PathStep>& path);

/// The name of a registered class that a unique pointer holds, such as `<Missile>`. Otherwise empty.
[[nodiscard]] std::string class_step(const Value& pointer);

/// The parts of a value, each with the step that leads to it.
class NamedParts {
public:
    explicit NamedParts(const Value& outer) : outer_{outer}, parts_{outer.parts()} {}

    [[nodiscard]] bool done() const { return parts_.done(); }
    std::pair<PathStep, Value> next();

private:
    [[nodiscard]] PathStep item_step(const Value& item, std::size_t index);

    Value outer_;
    Parts parts_;
    std::size_t index_ = 0;
    std::optional<Value> key_;
    std::set<std::string_view> names_;
};

}  // namespace instep
