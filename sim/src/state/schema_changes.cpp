#include <algorithm>
#include <array>
#include "labels.hpp"

#include "migrate.hpp"
#include "schema_members.hpp"
#include "value.hpp"
#include "value_text.hpp"

namespace instep {
namespace {

using detail::find_member;
using detail::is_integer;
using detail::key_times;
using detail::keys_of;

constexpr std::string_view added = " was added";
constexpr std::string_view renumbered = " was renumbered";

std::string type_name(const SchemaType& type) {
    constexpr std::array<const char*, static_cast<std::size_t>(TypeKind::count)> names{
        "bool",          "int",          "uint",         "Fixed",        "float",      "a set of keys",
        "a string",      "an array of ", "a list",       "a set",        "a map",      "an optional",
        "a variant of ", "a struct",     "a unique_ptr", "a shared_ptr", "a weak_ptr", "a type with save and load",
        "a tagged type"};
    std::string name = names[static_cast<std::size_t>(type.kind)];
    if (type.limit > 0) return "an enum of " + std::to_string(type.limit) + " in " + count_of(type.size, "byte");
    if (is_integer(type.kind) || type.kind == TypeKind::floating) name += std::to_string(8 * type.size);
    if (type.kind == TypeKind::fixed && type.size > sizeof(std::int32_t)) name += "64";
    if (type.kind == TypeKind::array) name += std::to_string(type.size);
    if (type.kind == TypeKind::variant) name += std::to_string(type.members.size());
    return name;
}

std::string tagged_name(const SchemaType& type) {
    return type.labels.empty() ? "a type in a pointer or a save" : '<' + escape_bytes(type.labels.front().name) + '>';
}

class SchemaComparison {
public:
    SchemaComparison(const Schema& from, const Schema& to) : from_{from}, to_{to}, seen_(to.types.size()) {
        compare(0, 0, "");
        for (const SchemaType& type : to.types) {
            if (type.kind != TypeKind::tagged) continue;
            if (const SchemaType* old = match_tagged(type, from))
                compare(old->members.front().type, type.members.front().type, tagged_name(type));
            else
                changes_.push_back(tagged_name(type) + std::string{added});
        }
        for (const SchemaType& old : from.types) {
            if (old.kind == TypeKind::tagged && match_tagged(old, to) == nullptr)
                changes_.push_back(tagged_name(old) + " was removed");
        }
    }

    [[nodiscard]] std::vector<std::string> finish() && { return std::move(changes_); }

private:
    void compare(std::uint32_t old_index, std::uint32_t new_index, const std::string& path) {
        if (seen_[new_index]) return;  // A struct that contains itself.
        seen_[new_index] = true;
        const SchemaType& old_type = from_.types[old_index];
        const SchemaType& type = to_.types[new_index];
        const bool has_names = old_type.kind == type.kind && old_type.size == type.size && !old_type.labels.empty() &&
                               !type.labels.empty();
        if (!(has_names && compare_labels(old_type, type, path)) && type_name(old_type) != type_name(type)) {
            changes_.push_back(path + " was " + type_name(old_type) + " and is " + type_name(type));
        }
        if (old_type.kind != type.kind) return;
        if (type.kind == TypeKind::structure || type.kind == TypeKind::flags) {
            return compare_by_name(old_type, type, path.empty() || path == "game" ? "" : path + '.');
        }
        for (std::size_t index = 0; index < old_type.members.size(); ++index) {
            const std::uint32_t old = old_type.members[index].type;
            if (type.kind != TypeKind::variant) {
                compare(old, type.members[index].type, type.kind == TypeKind::optional ? path : path + "[]");
            } else if (const auto match = match_alternative(from_, old_type, index, to_, type)) {
                compare(old, type.members[*match].type, path + '<' + std::to_string(*match) + '>');
            }
        }
    }

    /// Whether it found a change.
    bool compare_labels(const SchemaType& old_type, const SchemaType& type, const std::string& path) {
        if (old_type.labels == type.labels) return false;
        const std::size_t known = changes_.size();
        const auto add_missing = [&](const SchemaType& from, const SchemaType& other, std::string_view change) {
            for (const SchemaLabel& label : from.labels) {
                if (std::ranges::count(other.labels, label.name, &SchemaLabel::name) > 0) continue;
                changes_.push_back(path + "::" + escape_bytes(label.name) + std::string{change});
            }
        };
        add_missing(type, old_type, added);
        add_missing(old_type, type, " was removed");
        if (changes_.size() == known) changes_.push_back(path + std::string{renumbered});
        return true;
    }

    void compare_by_name(const SchemaType& old_type, const SchemaType& type, const std::string& prefix) {
        for (const SchemaMember& member : type.members) {
            // These repeat what is said of the player's input.
            if (keys_of(to_, type) != nullptr && (member.name == key_times || member.name == "previous")) continue;
            const std::string path = prefix + escape_bytes(member.name);
            const SchemaMember* old = find_member(old_type, member.name);
            if (old == nullptr) {
                changes_.push_back(path + std::string{added});
            } else if (type.kind == TypeKind::structure) {
                compare(old->type, member.type, path);
            }
        }
        for (const SchemaMember& old : old_type.members) {
            if (find_member(type, old.name) == nullptr) {
                changes_.push_back(prefix + escape_bytes(old.name) + " was removed");
            }
        }
    }

    const Schema& from_;
    const Schema& to_;
    std::vector<bool> seen_;
    std::vector<std::string> changes_;
};

}  // namespace

std::vector<std::string> schema_changes(const Schema& from, const Schema& to) {
    const Layout old_layout{from};  // These refuse a malformed schema.
    const Layout layout{to};
    std::vector<std::string> changes = SchemaComparison{from, to}.finish();
    if (changes.empty() && from != to) changes.emplace_back("the fields are in another order");
    return changes;
}

bool is_reversible(const std::string& change) {
    return change.ends_with(added) || change.ends_with(renumbered);
}

}  // namespace instep
