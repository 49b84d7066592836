#include <instep/common/value_json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "protocol/text.hpp"
#include "state/labels.hpp"
#include "state/value.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

/// Writes as it walks: a document tree of a large state would take twenty times the state's memory.
class JsonWriter {
public:
    JsonWriter(const Schema& schema, JsonStyle style, JsonEnums enums) : schema_{schema}, style_{style}, enums_{enums} {
        for (const SchemaType& type : schema.types) {
            auto& names = names_.emplace_back();
            for (const SchemaMember& member : type.members) names.push_back(quoted(member.name));
        }
    }

    void write(const Value& value) {
        const SchemaLabel* label = enums_ == JsonEnums::names ? label_of(value) : nullptr;
        switch (value.kind()) {
            case TypeKind::string: text_ += quoted(value.as_string()); break;
            case TypeKind::boolean: text_ += value.as_unsigned() != 0 ? "true" : "false"; break;
            case TypeKind::floating:
                text_ += std::isfinite(value.as_floating()) ? number_text(value) : quoted(number_text(value));
                break;
            case TypeKind::flags: write_flags(value); break;
            case TypeKind::optional:
                if (value.size() > 0) return write(value.parts().next());
                text_ += "null";
                break;
            case TypeKind::variant:
                text_ += "{\"index\": " + std::to_string(value.alternative());
                if (label != nullptr) text_ += ", \"type\": " + quoted(label->name);
                finish_pair(value.parts().next());
                break;
            case TypeKind::array:
            case TypeKind::sequence:
            case TypeKind::set:
            case TypeKind::map:
            case TypeKind::structure: write_parts(value); break;
            default: text_ += label != nullptr ? quoted(label->name) : number_text(value);
        }
    }

    [[nodiscard]] std::string finish() && { return std::move(text_); }

private:
    [[nodiscard]] const std::vector<std::string>& names_of(const Value& value) const {
        return names_[static_cast<std::size_t>(&value.type() - schema_.types.data())];
    }

    void write_flags(const Value& value) {
        const char* separator = "";
        text_ += '[';
        for (std::size_t index = 0; index < names_of(value).size(); ++index) {
            if (value.flag(index)) text_.append(std::exchange(separator, ", ")).append(names_of(value)[index]);
        }
        text_ += ']';
    }

    void write_parts(const Value& value) {
        const bool is_object = value.kind() == TypeKind::structure;
        const bool is_tall = style_ == JsonStyle::indented && value.size() > 0 && !holds_only_leaves(value.type());
        text_ += is_object ? '{' : '[';
        if (is_tall) ++depth_;
        Parts parts = value.parts();
        for (std::size_t index = 0; !parts.done(); ++index) {
            if (index > 0) text_ += is_tall ? "," : ", ";
            if (is_tall) break_line();
            if (is_object) text_.append(names_of(value)[index]).append(": ");
            if (value.kind() == TypeKind::map) text_ += "{\"key\": ";
            write(parts.next());
            if (value.kind() == TypeKind::map) finish_pair(parts.next());
        }
        if (is_tall) {
            --depth_;
            break_line();
        }
        text_ += is_object ? '}' : ']';
    }

    void finish_pair(const Value& value) {
        text_ += ", \"value\": ";
        write(value);
        text_ += '}';
    }

    [[nodiscard]] bool holds_only_leaves(const SchemaType& type) const {
        return std::ranges::all_of(type.members, [&](const SchemaMember& member) {
            const SchemaType& part = schema_.type_of(member);
            return part.members.empty() || part.kind == TypeKind::flags;
        });
    }

    void break_line() { text_.append("\n").append(2 * depth_, ' '); }

    const Schema& schema_;
    JsonStyle style_;
    JsonEnums enums_;
    /// By type, then by member; quoted.
    std::vector<std::vector<std::string>> names_;
    std::string text_;
    std::size_t depth_ = 0;
};

}  // namespace

std::string to_json(const Schema& schema, ByteView value, JsonStyle style, JsonEnums enums) {
    const Layout layout{schema};
    JsonWriter writer{schema, style, enums};
    writer.write(layout.read(value));
    return std::move(writer).finish();
}

}  // namespace instep
