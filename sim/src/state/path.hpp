#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "value.hpp"

namespace instep {

struct Alternative {
    std::size_t index;
};

/// A member's name, an element's index, a variant's alternative or a key. Few paths are ever turned into text.
using PathStep = std::variant<std::string_view, std::size_t, Alternative, Value>;

/// Such as `monsters[17].position.x`.
[[nodiscard]] std::string path_text(const std::vector<PathStep>& path);

struct FieldPlace {
    std::string path;
    /// Which of `Value::parts` to take at each level.
    std::vector<std::uint32_t> steps;
    Value value;
};

/// The innermost value that holds a byte of `root`. A container's count belongs to the container.
[[nodiscard]] FieldPlace field_at(const Value& root, std::size_t offset);

}  // namespace instep
