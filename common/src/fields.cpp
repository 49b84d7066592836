#include <instep/common/fields.hpp>

#include <cmath>

#include <fmt/format.h>

#include <instep/common/text.hpp>

namespace instep {

Field::Field(std::string_view key, std::string_view text) : name{key}, json{quoted(text)} {}

Field::Field(std::string_view key, double number)
    : name{key}, json{std::isfinite(number) ? fmt::format("{}", number) : "null"} {}

std::string json_object(const Fields& fields) {
    std::string object = "{";
    for (const Field& field : fields) {
        if (object.size() > 1) object += ',';
        object.append(quoted(field.name)).append(":").append(field.json);
    }
    return object + '}';
}

RawJson json_array(const std::vector<std::string>& elements) {
    std::string text;
    for (const std::string& element : elements) text.append(text.empty() ? "" : ",").append(element);
    return {'[' + text + ']'};
}

}  // namespace instep
