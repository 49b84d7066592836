#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include <instep/sim/detail/schema_builder.hpp>

/// The objects of pointers, with their types erased. Every `void*` here is the address of a whole object.
namespace instep::detail {

class Decoder;
class Encoder;
class FieldWalker;
class UnsavedFinder;
struct SharedSlot;

struct ObjectType {
    const std::type_info* type;
    std::size_t size;
    std::string (*type_name)();
    TaggedType::Describe describe;
    /// Throws a pointer of its own type, so that a handler can convert it to any base.
    void (*throw_pointer)(void*);

    void (*save)(Encoder&, const void*);
    /// Returns what `new` would.
    void* (*load_unique)(Decoder&);
    /// Puts a new object in the slot. With `load_and_construct` it also loads it, and the next two are null.
    void (*make_shared)(Decoder&, SharedSlot&);
    void (*load)(Decoder&, void*);
    /// Replaces it with a default object.
    void (*reset)(void*);

    void (*walk_fields)(FieldWalker&, const void*);
    void (*find_unsaved)(UnsavedFinder&, const void* played, const void* loaded);
};

/// Called as the program starts, for each `CEREAL_REGISTER_TYPE`.
void register_class(const ObjectType& type, const char* name);

/// The types that one kind of pointer may point at: its own, and the registered classes that derive from it.
class Family {
public:
    /// The address of the base. Empty if the type does not derive from it.
    using ToBase = std::optional<void*> (*)(const ObjectType&, void*);

    struct Member {
        Member(const ObjectType& of, TaggedType description) : type{of}, tagged{std::move(description)} {}

        const ObjectType& type;
        TaggedType tagged;
        /// From an object to its base, once one has been seen.
        mutable std::atomic<std::ptrdiff_t> offset = unknown_offset;
    };

    /// `own` is null if no object can be of the pointer's own type, and `to_base` if none can be of another.
    Family(const ObjectType* own, ToBase to_base, std::string name);

    [[nodiscard]] bool is_base(const Member& member) const { return &member.type == own_; }

    /// Throws `Error` if the type is not registered.
    [[nodiscard]] const Member& of(const std::type_info& type) const {
        for (const auto& [address, member] : by_address_) {
            if (address == &type) return *member;
        }
        return find_by_name(type);
    }

    [[nodiscard]] const Member& only() const { return *by_address_.front().second; }
    /// Throws `DecodeError` if there is none.
    [[nodiscard]] const Member& with_tag(std::uint32_t tag) const;
    [[nodiscard]] void* base_of(const Member& member, void* object) const;

    void list(std::vector<const TaggedType*>& types) const;

private:
    static constexpr std::ptrdiff_t unknown_offset = (std::numeric_limits<std::ptrdiff_t>::min)();

    void add(const ObjectType& type, const char* registered_name);
    [[nodiscard]] const Member& find_by_name(const std::type_info& type) const;

    const ObjectType* own_;
    ToBase to_base_;
    std::string name_;
    std::deque<Member> members_;
    std::vector<std::pair<const std::type_info*, const Member*>> by_address_;
};

/// Defined in object_type.hpp.
template <class T>
const Family& family_of();

struct AnyObject {
    const Family::Member* member;
    const void* address;
};

template <class T>
[[nodiscard]] AnyObject whole_object(const T& object) {
    if constexpr (std::is_polymorphic_v<T>)
        return {&family_of<T>().of(typeid(object)), dynamic_cast<const void*>(std::addressof(object))};
    else
        return {&family_of<T>().only(), std::addressof(object)};
}

}  // namespace instep::detail
