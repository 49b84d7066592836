#include "value_from_json.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <nlohmann/json.hpp>

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/error.hpp>

#include "state/labels.hpp"
#include "state/value_from_text.hpp"

namespace instep {
namespace {

using Json = nlohmann::json;

template <class Named>
std::string names_of(const std::vector<Named>& choices) {
    std::string names;
    for (const Named& choice : choices) names += (names.empty() ? "" : ", ") + choice.name;
    return names;
}

/// As it would be typed on a command line.
std::string text_for(const Json& json) {
    if (json.is_string()) return json.get<std::string>();
    if (!json.is_number_float()) return json.dump();
    std::array<char, 400> digits{};  // Enough for any double without an exponent.
    char* const first = digits.data();
    return {first, std::to_chars(first, first + digits.size(), json.get<double>(), std::chars_format::fixed).ptr};
}

class Encoder {
public:
    Encoder(const Schema& schema, Bytes& bytes) : schema_{schema}, out_{bytes} {}

    void write(const SchemaType& type, const Json& json, const std::string& path, int depth = 0) {
        if (depth > 4 * max_nesting) throw Error{"the value is nested too deeply"};
        const auto write_part = [&](std::size_t member, const Json& part, const std::string& step) {
            write(schema_.type_of(type.members.at(member)), part, path + step, depth + 1);
        };
        switch (type.kind) {
            case TypeKind::structure:
                require_members(type, json, path);
                for (std::size_t index = 0; index < type.members.size(); ++index) {
                    write_part(index, json.at(type.members[index].name), '.' + type.members[index].name);
                }
                break;
            case TypeKind::optional:
                out_.number(std::uint8_t{!json.is_null()});
                if (!json.is_null()) write_part(0, json, "");
                break;
            case TypeKind::variant: {
                const std::size_t index = alternative_of(type, json, path);
                out_.number(static_cast<std::uint8_t>(index));
                const auto value = json.find("value");
                const Json no_members = Json::object();
                write_part(index, value == json.end() ? no_members : *value, ".value");
                break;
            }
            case TypeKind::array:
            case TypeKind::sequence:
            case TypeKind::set:
            case TypeKind::map:
                write_count(type, json, path);
                for (std::size_t index = 0; index < json.size(); ++index) {
                    const std::string step = '[' + std::to_string(index) + ']';
                    const Json& element = json[index];
                    if (type.kind != TypeKind::map) {
                        write_part(0, element, step);
                        continue;
                    }
                    require(element.contains("key") && element.contains("value"), path + step, "a key and a value");
                    write_part(0, element["key"], step + ".key");
                    write_part(1, element["value"], step + ".value");
                }
                break;
            case TypeKind::flags: write_flags(type, json, path); break;
            default: write_leaf(type, json, path);
        }
    }

private:
    static void require(bool holds, const std::string& path, const std::string& wanted) {
        if (!holds) throw Error{path + " takes " + wanted};
    }

    static void require_members(const SchemaType& type, const Json& json, const std::string& path) {
        const auto is_given = [&](const SchemaMember& member) { return json.contains(member.name); };
        require(json.is_object() && json.size() == type.members.size() && std::ranges::all_of(type.members, is_given),
                path, "an object with exactly these members: " + names_of(type.members));
    }

    static std::size_t alternative_of(const SchemaType& type, const Json& json, const std::string& path) {
        const auto name = json.find("type");
        const auto index = json.find("index");
        if (name != json.end() && name->is_string()) {
            if (const SchemaLabel* label = find_label(type, name->get<std::string>())) {
                return static_cast<std::size_t>(label->value);
            }
        } else if (index != json.end() && index->is_number_unsigned() && *index < type.members.size()) {
            return index->get<std::size_t>();
        }
        throw Error{path + R"( takes {"type": NAME, "value": ...}, where NAME is one of )" + names_of(type.labels)};
    }

    void write_count(const SchemaType& type, const Json& json, const std::string& path) {
        require(json.is_array(), path, "an array");
        if (type.kind != TypeKind::array) return out_.number(static_cast<std::uint32_t>(json.size()));
        require(json.size() == type.size, path, "an array of " + std::to_string(type.size));
    }

    void write_flags(const SchemaType& type, const Json& json, const std::string& path) {
        const std::string wanted = "an array of these names: " + names_of(type.members);
        require(json.is_array(), path, wanted);
        Bytes bits(type.size);
        for (const Json& name : json) {
            require(name.is_string(), path, wanted);
            const auto found = std::ranges::find(type.members, name.get<std::string>(), &SchemaMember::name);
            require(found != type.members.end(), path, wanted);
            const auto bit = static_cast<std::size_t>(found - type.members.begin());
            bits.at(bit / 8) |= std::byte{1} << (bit % 8);
        }
        out_.bytes(bits);
    }

    void write_leaf(const SchemaType& type, const Json& json, const std::string& path) {
        if (type.kind > TypeKind::string) throw Error{path + " is a pointer or has a save, which JSON cannot give"};
        require(json.is_primitive(), path, "one value, not an array or an object");
        require(type.kind != TypeKind::string || json.is_string(), path, "a string");
        write_from_text(out_, type, {path, text_for(json)});
    }

    const Schema& schema_;
    ByteWriter out_;
};

}  // namespace

Bytes value_from_json(const Schema& schema, const Json& json, const std::string& name) {
    Bytes bytes;
    Encoder{schema, bytes}.write(schema.root(), json, name);
    return bytes;
}

}  // namespace instep
