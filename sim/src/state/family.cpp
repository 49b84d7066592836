#include <instep/sim/detail/family.hpp>

#include <algorithm>

#include <cereal/details/util.hpp>

#include <instep/sim/error.hpp>

namespace instep::detail {
namespace {

constexpr const char* how_to_register =
    "write CEREAL_REGISTER_TYPE for it, in a file that includes <instep/sim/game.hpp> and is linked into every program";

struct RegisteredClass {
    const ObjectType* type;
    const char* name;
};

/// cereal's macro names no game, so the list is the program's.
std::vector<RegisteredClass>& registered_classes() {
    static std::vector<RegisteredClass> classes;
    return classes;
}

}  // namespace

void register_class(const ObjectType& type, const char* name) {
    registered_classes().push_back({&type, name});
}

Family::Family(const ObjectType* own, ToBase to_base, std::string name)
    : own_{own}, to_base_{to_base}, name_{std::move(name)} {
    for (const RegisteredClass& registered : registered_classes()) {
        if (to_base != nullptr && to_base(*registered.type, nullptr)) add(*registered.type, registered.name);
    }
    if (own != nullptr) add(*own, "");
    if (members_.empty()) throw Error{"no class that derives from " + name_ + " is registered: " + how_to_register};
}

void Family::add(const ObjectType& type, const char* registered_name) {
    for (const Member& member : members_) {
        if (*member.type.type == *type.type) return;
        if (*registered_name != '\0' && member.tagged.name == registered_name)
            throw Error{"two classes are registered as " + member.tagged.name};
    }
    const Member& member = members_.emplace_back(type, TaggedType{type.describe, registered_name, type.type_name()});
    by_address_.emplace_back(type.type, &member);
}

/// A type from a shared library may have several `type_info`.
const Family::Member& Family::find_by_name(const std::type_info& type) const {
    const auto found = std::ranges::find_if(members_, [&](const Member& member) { return *member.type.type == type; });
    if (found != members_.end()) return *found;
    throw Error{"a pointer to " + name_ + " holds a " + cereal::util::demangle(type.name()) +
                ", which is not registered: " + how_to_register};
}

const Family::Member& Family::with_tag(std::uint32_t tag) const {
    for (const auto& [address, member] : by_address_) {
        if (member->tagged.tag == tag) return *member;
    }
    throw DecodeError{"an object is of a type that this pointer cannot hold"};
}

void* Family::base_of(const Member& member, void* object) const {
    if (to_base_ == nullptr) return object;
    auto* const start = static_cast<std::byte*>(object);
    std::ptrdiff_t offset = member.offset.load(std::memory_order_relaxed);
    if (offset == unknown_offset) {
        offset = static_cast<std::byte*>(to_base_(member.type, object).value()) - start;
        member.offset.store(offset, std::memory_order_relaxed);
    }
    return start + offset;
}

void Family::list(std::vector<const TaggedType*>& types) const {
    for (const Member& member : members_) types.push_back(&member.tagged);
}

}  // namespace instep::detail
