#include <instep/sim/detail/schema.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include <instep/sim/error.hpp>

namespace instep {
namespace {

bool is_well_formed(const SchemaType& type) {
    const std::size_t members = type.members.size();
    switch (type.kind) {
        case TypeKind::boolean: return members == 0 && type.size == 1;
        case TypeKind::signed_integer:
        case TypeKind::unsigned_integer: return members == 0 && std::has_single_bit(type.size) && type.size <= 8;
        case TypeKind::fixed:
        case TypeKind::floating: return members == 0 && (type.size == 4 || type.size == 8);
        case TypeKind::flags: return members > 0 && type.size == (members + 7) / 8;
        case TypeKind::string:
        case TypeKind::unique_pointer:
        case TypeKind::shared_pointer:
        case TypeKind::weak_pointer:
        case TypeKind::record: return members == 0;
        case TypeKind::tagged: return members == 1 && type.size != 0;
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

bool has_engine_members(const Schema& schema, const SchemaType& type) {
    constexpr std::array kinds{TypeKind::unsigned_integer, TypeKind::string, TypeKind::optional};
    return std::ranges::equal(type.members, kinds, {}, [&](const auto& member) { return schema.type_of(member).kind; });
}

}  // namespace

bool Schema::has_engine() const {
    return std::ranges::any_of(types, &SchemaType::is_engine);
}

void Schema::validate() const {
    const auto is_valid = [&](const SchemaType& type) {
        const auto is_in_range = [&](const SchemaMember& member) { return member.type < types.size(); };
        return is_well_formed(type) && std::ranges::all_of(type.members, is_in_range) &&
               (!type.is_engine() || has_engine_members(*this, type));
    };
    if (types.empty() || !std::ranges::all_of(types, is_valid)) throw DecodeError{"a schema is malformed"};
}

}  // namespace instep
