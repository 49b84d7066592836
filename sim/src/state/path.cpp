#include "path.hpp"

#include <utility>

#include "value_text.hpp"

namespace instep {
namespace {

constexpr std::size_t max_path_length = 240;

}  // namespace

std::string path_text(const std::vector<PathStep>& path) {
    std::string text;
    for (const PathStep& step : path) {
        if (const auto* name = std::get_if<std::string_view>(&step)) {
            text.append(text.empty() ? "" : ".").append(escape_bytes(name->substr(0, max_path_length)));
        } else if (const auto* index = std::get_if<std::size_t>(&step)) {
            text += '[' + std::to_string(*index) + ']';
        } else if (const auto* alternative = std::get_if<Alternative>(&step)) {
            text += '<' + std::to_string(alternative->index) + '>';
        } else if (const auto* verbatim = std::get_if<std::string>(&step)) {
            text += verbatim->substr(text.empty() && verbatim->starts_with('.') ? 1 : 0);
        } else {
            text += '[' + summarize(std::get<Value>(step)) + ']';
        }
    }
    return text.size() > max_path_length ? "..." + text.substr(text.size() - max_path_length) : text;
}

std::string class_step(const Value& pointer) {
    const std::string& name = pointer.tagged()->members.front().name;
    return name.empty() ? "" : '<' + escape_bytes(name.substr(0, max_path_length)) + '>';
}

std::pair<PathStep, Value> NamedParts::next() {
    const Value part = parts_.next();
    const std::size_t index = index_++;
    switch (outer_.kind()) {
        case TypeKind::structure: return {std::string_view{outer_.type().members[index].name}, part};
        case TypeKind::variant: return {Alternative{outer_.alternative()}, part};
        case TypeKind::map: return {index % 2 == 0 ? key_.emplace(part) : key_.value(), part};
        case TypeKind::set: return {part, part};
        case TypeKind::optional: return {std::string{}, part};
        case TypeKind::unique_pointer: return {class_step(outer_), part};
        case TypeKind::record: return {item_step(part, index), part.parts().next()};
        default: return {index, part};
    }
}

/// A member with no name is known by its place and its type, and one whose name repeats by its place too.
PathStep NamedParts::item_step(const Value& item, std::size_t index) {
    const std::string_view name = parts_.name();
    if (!name.empty() && names_.insert(name).second) return name;
    const std::string place = '[' + std::to_string(index) + ']';
    if (!name.empty()) return '.' + escape_bytes(name) + place;
    const auto& labels = item.tagged()->labels;
    return labels.empty() ? place : place + '<' + escape_bytes(labels.front().name) + '>';
}

}  // namespace instep
