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
        } else {
            text += '[' + summarize(std::get<Value>(step)) + ']';
        }
    }
    return text.size() > max_path_length ? "..." + text.substr(text.size() - max_path_length) : text;
}

FieldPlace field_at(const Value& root, std::size_t offset) {
    const std::byte* const wanted = root.bytes().data() + offset;
    FieldPlace place{.value = root};
    std::vector<PathStep> path;
    for (Parts parts = root.parts(); !parts.done();) {
        const Value outer = place.value;
        std::uint32_t index = 0;
        Value part = parts.next();
        Value before = part;
        if (wanted < part.bytes().data()) break;
        for (; wanted >= part.bytes().data() + part.bytes().size() && !parts.done(); ++index) {
            before = std::exchange(part, parts.next());
        }
        switch (outer.kind()) {
            case TypeKind::structure: path.emplace_back(outer.type().members[index].name); break;
            case TypeKind::variant: path.emplace_back(Alternative{outer.alternative()}); break;
            case TypeKind::map: path.emplace_back(index % 2 == 0 ? part : before); break;
            case TypeKind::set: path.emplace_back(part); break;
            case TypeKind::optional: break;
            default: path.emplace_back(std::size_t{index});
        }
        place.steps.push_back(index);
        place.value = part;
        parts = part.parts();
    }
    if (is_counted(place.value.kind())) path.emplace_back("size()");
    place.path = path_text(path);
    return place;
}

}  // namespace instep
