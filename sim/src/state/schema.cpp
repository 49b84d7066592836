#include <instep/sim/detail/schema.hpp>

#include <algorithm>
#include <bit>

#include <instep/sim/detail/describe.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

bool is_well_formed(const SchemaType& type) {
    const std::size_t members = type.members.size();
    switch (type.kind) {
        case TypeKind::boolean: return members == 0 && type.size == 1;
        case TypeKind::signed_integer:
        case TypeKind::unsigned_integer: return members == 0 && std::has_single_bit(type.size) && type.size <= 8;
        case TypeKind::fixed: return members == 0 && type.size == 4;
        case TypeKind::floating: return members == 0 && (type.size == 4 || type.size == 8);
        case TypeKind::flags: return members > 0 && type.size == (members + 7) / 8;
        case TypeKind::string: return members == 0;
        case TypeKind::array:
        case TypeKind::sequence:
        case TypeKind::set:
        case TypeKind::optional: return members == 1;
        case TypeKind::map: return members == 2;
        case TypeKind::variant: return members > 0;
        case TypeKind::structure: return true;
        case TypeKind::count: break;
    }
    return false;
}

}  // namespace

void Schema::validate() const {
    const auto is_valid = [&](const SchemaType& type) {
        return is_well_formed(type) && std::ranges::all_of(type.members, [&](const SchemaMember& member) {
                   return member.type < types.size();
               });
    };
    if (types.empty() || !std::ranges::all_of(types, is_valid)) throw DecodeError{"a schema is malformed"};
}

std::vector<SchemaLabel> detail::make_labels(std::int64_t first, std::vector<std::string> names) {
    std::vector<SchemaLabel> labels;
    for (std::int64_t value = first; std::string & name : names) {
        if (!name.empty()) labels.push_back({value, std::move(name)});
        ++value;
    }
    return labels;
}

bool detail::SchemaBuilder::open(std::string_view name, SchemaType type, const std::type_info* identity) {
    const auto enclosing = std::ranges::find_if(open_, [&](const OpenType& outer) {
        return identity != nullptr && outer.identity != nullptr && *outer.identity == *identity;
    });
    const bool is_new = enclosing == open_.end();
    const auto index = is_new ? static_cast<std::uint32_t>(schema_.types.size()) : enclosing->index;
    if (!open_.empty()) schema_.types[open_.back().index].members.push_back({std::string{name}, index});
    if (is_new) {
        schema_.types.push_back(std::move(type));
        open_.push_back({index, identity});
    }
    return is_new;
}

void detail::SchemaBuilder::add_flag(std::string_view name) {
    schema_.types[open_.back().index].members.push_back({std::string{name}, 0});
}

}  // namespace instep
