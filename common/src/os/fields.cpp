#include <nlohmann/json.hpp>

#include <instep/common/log.hpp>

#include "protocol/text.hpp"

namespace instep {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
    Json operator()(const auto& plain) const { return plain; }
    Json operator()(const RawJson& json) const { return Json::parse(json.text); }

    Json operator()(const Fields& fields) const {
        Json object = Json::object();
        for (const Field& field : fields) object[field.name] = std::visit(*this, field.value);
        return object;
    }

    Json operator()(const std::vector<Fields>& objects) const {
        Json array = Json::array();
        for (const Fields& fields : objects) array.push_back((*this)(fields));
        return array;
    }
};

std::string one_line(const Json& json) {
    return escape_control_characters(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

std::string json_value(const Field::Value& value) {
    return one_line(std::visit(ToJson{}, value));
}

std::string json_object(const Fields& fields) {
    return one_line(ToJson{}(fields));
}

}  // namespace instep
