#include <instep/common/value_json.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "protocol/text.hpp"
#include "state/document.hpp"
#include "state/labels.hpp"
#include "state/value.hpp"
#include "state/value_text.hpp"

namespace instep {
namespace {

/// Writes as it walks: a document tree of a large state would take twenty times the state's memory.
class JsonWriter {
public:
    JsonWriter(const Document& document, JsonStyle style, JsonEnums enums)
        : document_{document}, schema_{document.root().layout().schema()}, style_{style}, enums_{enums} {
        for (const SchemaType& type : schema_.types) {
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
            case TypeKind::unique_pointer: write_object(value); break;
            case TypeKind::shared_pointer:
            case TypeKind::weak_pointer:
                if (const auto object = document_.object_at(value)) return write_object(*object);
                text_ += value.as_unsigned() == 0 ? "null" : "{\"at\": " + quoted(document_.target_of(value)) + '}';
                break;
            case TypeKind::record: write_record(value); break;
            case TypeKind::array:
            case TypeKind::sequence:
            case TypeKind::set:
            case TypeKind::map:
            case TypeKind::structure: write_parts(value); break;
            default: text_ += label != nullptr ? quoted(label->name) : number_text(value);
        }
    }

    /// Far objects join the members of the root, which is wrapped if it has none.
    [[nodiscard]] std::string finish() && {
        if (document_.far_objects().empty()) return std::move(text_);
        if (document_.root().kind() == TypeKind::structure)
            text_.erase(text_.find_last_not_of(" \n", text_.size() - 2) + 1);
        else
            text_.insert(0, "{\"value\": ");
        ++depth_;
        for (const std::uint32_t number : document_.far_objects()) {
            begin_member(true, '#' + std::to_string(number));
            write_object(document_.objects()[number - 1]);
        }
        end_members();
        return std::move(text_);
    }

private:
    void write_object(const Value& pointer) {
        if (pointer.size() == 0) return static_cast<void>(text_ += "null");
        const std::string& name = pointer.tagged()->members.front().name;
        if (name.empty()) return write(pointer.parts().next());
        text_ += "{\"type\": " + quoted(name);
        finish_pair(pointer.parts().next());
    }

    void write_record(const Value& record) {
        text_ += '{';
        ++depth_;
        bool follows_another = false;
        for (NamedParts items{record}; !items.done();) {
            const auto [step, item] = items.next();
            begin_member(std::exchange(follows_another, true), path_text({step}));
            write(item);
        }
        end_members();
    }

    void begin_member(bool follows_another, const std::string& name) {
        if (follows_another) text_ += style_ == JsonStyle::indented ? "," : ", ";
        if (style_ == JsonStyle::indented) break_line();
        text_ += quoted(name) + ": ";
    }

    void end_members() {
        --depth_;
        if (style_ == JsonStyle::indented) break_line();
        text_ += '}';
    }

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
            const Value part = parts.next();
            // An engine's own bytes mean nothing to a reader, so only their number is given.
            if (value.type().is_engine() && part.kind() == TypeKind::string)
                text_ += std::to_string(part.as_string().size());
            else
                write(part);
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
            return is_scalar(part.kind) || part.kind == TypeKind::string || part.kind == TypeKind::flags ||
                   (part.kind == TypeKind::structure && part.members.empty());
        });
    }

    void break_line() { text_.append("\n").append(2 * depth_, ' '); }

    const Document& document_;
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
    const Document document{layout, value};
    JsonWriter writer{document, style, enums};
    writer.write(document.root());
    return std::move(writer).finish();
}

}  // namespace instep
