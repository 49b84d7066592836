#include "labels.hpp"

#include <algorithm>

namespace instep {
namespace {

template <class Key>
const SchemaLabel* find_only(const SchemaType& type, const auto& key, Key SchemaLabel::* member) {
    const auto found = std::ranges::find(type.labels, key, member);
    return std::ranges::count(type.labels, key, member) == 1 ? &*found : nullptr;
}

bool have_same_fields(const Schema& left_schema, std::uint32_t left, const Schema& right_schema, std::uint32_t right) {
    const SchemaType& left_type = left_schema.types[left];
    const SchemaType& right_type = right_schema.types[right];
    const auto is_same = [&](const SchemaMember& ours, const SchemaMember& theirs) {
        if (ours.name != theirs.name) return false;
        // An earlier type is a struct that contains itself, which is being compared already.
        if (ours.type <= left || theirs.type <= right) return ours.type <= left && theirs.type <= right;
        return have_same_fields(left_schema, ours.type, right_schema, theirs.type);
    };
    return left_type.kind == right_type.kind && left_type.size == right_type.size &&
           (left_type.kind == TypeKind::flags || std::ranges::equal(left_type.members, right_type.members, is_same));
}

}  // namespace

const SchemaLabel* find_label(const SchemaType& type, std::int64_t value) {
    return find_only(type, value, &SchemaLabel::value);
}

const SchemaLabel* find_label(const SchemaType& type, std::string_view name) {
    return find_only(type, name, &SchemaLabel::name);
}

const SchemaLabel* label_of(const Value& value) {
    switch (value.kind()) {
        case TypeKind::signed_integer: return find_label(value.type(), value.as_signed());
        case TypeKind::unsigned_integer:
            return find_label(value.type(), static_cast<std::int64_t>(value.as_unsigned()));
        case TypeKind::variant: return find_label(value.type(), static_cast<std::int64_t>(value.alternative()));
        default: return nullptr;
    }
}

bool is_identical(const Schema& left, const Schema& right) {
    return left == right && std::ranges::equal(left.types, right.types, {}, &SchemaType::labels, &SchemaType::labels);
}

std::optional<std::size_t> match_alternative(const Schema& old_schema, const SchemaType& old_variant,
                                             std::size_t old_index, const Schema& schema, const SchemaType& variant) {
    const SchemaLabel* old_label = find_label(old_variant, static_cast<std::int64_t>(old_index));
    if (old_label != nullptr && find_label(old_variant, old_label->name) != nullptr && !variant.labels.empty()) {
        const SchemaLabel* label = find_label(variant, old_label->name);
        if (label == nullptr || static_cast<std::uint64_t>(label->value) >= variant.members.size()) return std::nullopt;
        return static_cast<std::size_t>(label->value);
    }

    std::vector<std::size_t> alike;
    for (std::size_t index = 0; index < variant.members.size(); ++index) {
        if (have_same_fields(old_schema, old_variant.members[old_index].type, schema, variant.members[index].type)) {
            alike.push_back(index);
        }
    }
    const bool has_kept_its_place = alike.empty() || std::ranges::binary_search(alike, old_index);
    if (old_variant.members.size() == variant.members.size() && has_kept_its_place) return old_index;
    return alike.size() == 1 ? std::optional{alike.front()} : std::nullopt;
}

const SchemaType* match_tagged(const SchemaType& old, const Schema& schema) {
    const std::string& name = old.members.front().name;
    const SchemaType* namesake = nullptr;
    for (const SchemaType& type : schema.types) {
        if (type.kind != TypeKind::tagged || type.members.front().name != name) continue;
        if (type.size == old.size) return &type;
        if (!name.empty() || (!old.labels.empty() && type.labels == old.labels)) namesake = &type;
    }
    return namesake;
}

}  // namespace instep
