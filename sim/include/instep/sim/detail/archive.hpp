#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include <cereal/cereal.hpp>
#include <cereal/types/base_class.hpp>

#include <instep/sim/detail/shape.hpp>

namespace instep::detail {

/// The virtual bases of one object that have been walked. Any beyond the eighth are walked each time that they are
/// named.
class VirtualBases {
public:
    /// False if it was added before.
    bool add(const void* address, const std::type_info& type) {
        const Base base{address, &type};
        if (std::find(bases_.begin(), bases_.end(), base) != bases_.end()) return false;
        if (count_ < bases_.size()) bases_[count_++] = base;
        return true;
    }

private:
    using Base = std::pair<const void*, const std::type_info*>;

    std::array<Base, 8> bases_{};
    std::size_t count_ = 0;
};

/// Numbers are saved as such, so that their byte order is the same everywhere. Anything else is bytes.
template <class T>
auto block_of(const cereal::BinaryData<T>& data) {
    using Pointee = std::remove_cv_t<std::remove_all_extents_t<std::remove_pointer_t<std::remove_reference_t<T>>>>;
    using Element = std::conditional_t<PortableNumber<Pointee> && !std::same_as<Pointee, bool>, Pointee, std::uint8_t>;
    if (data.size % sizeof(Element) != 0) fail_to_decode("the size of binary_data is not a whole number of elements");
    auto* const first = static_cast<Element*>(const_cast<void*>(static_cast<const void*>(data.data)));
    return Block<Element>{{first, static_cast<std::size_t>(data.size / sizeof(Element))}};
}

/// What a user's cereal functions call. It unwraps cereal's wrappers, and hands each value to `Self::member(name,
/// value)`. The name is empty if the user gave none.
template <class Self, bool Loads = false>
class Archive : public ArchiveBase<Loads> {
public:
    template <class... Members>
    Self& operator()(Members&&... members) {
        (visit("", members), ...);
        return self();
    }

    Self& operator&(auto&& member) { return (*this)(member); }
    Self& operator<<(auto&& member) { return (*this)(member); }
    Self& operator>>(auto&& member) { return (*this)(member); }

    /// cereal has one `serialize` for both directions, so saving must cast `const` away. It writes nothing.
    template <class T>
    void walk_members(const T& value) {
        if constexpr (std::is_aggregate_v<T> || std::is_standard_layout_v<T>) {
            call_form<Loads>(self(), const_cast<T&>(value));
        } else {
            VirtualBases bases;
            VirtualBases* const outer = std::exchange(virtual_bases_, &bases);
            call_form<Loads>(self(), const_cast<T&>(value));
            virtual_bases_ = outer;
        }
    }

    /// `Self` may have its own.
    void size_tag(std::uint32_t& count) { self().member("size", count); }

private:
    Self& self() { return static_cast<Self&>(*this); }

    template <class T>
    void visit(const char* name, T& member) {
        using Plain = std::remove_const_t<T>;
        if constexpr (is_instance<Plain, cereal::NameValuePair>) {
            visit(member.name, member.value);
        } else if constexpr (is_instance<Plain, cereal::DeferredData>) {
            visit(name, member.value);
        } else if constexpr (is_instance<Plain, cereal::base_class>) {
            visit_base(name, *member.base_ptr);
        } else if constexpr (is_instance<Plain, cereal::virtual_base_class>) {
            if (virtual_bases_ == nullptr || virtual_bases_->add(member.base_ptr, typeid(member.base_ptr)))
                visit_base(name, *member.base_ptr);
        } else if constexpr (is_instance<Plain, cereal::MapItem>) {
            visit("key", member.key);
            visit("value", member.value);
        } else if constexpr (is_instance<Plain, cereal::BinaryData>) {
            auto block = block_of(member);
            self().member(name, block);
        } else if constexpr (is_instance<Plain, cereal::SizeTag>) {
            std::uint32_t count = 0;
            if constexpr (!Loads) count = static_cast<std::uint32_t>(member.size);
            self().size_tag(count);
            if constexpr (Loads) member.size = static_cast<std::remove_cvref_t<decltype(member.size)>>(count);
        } else {
            self().member(name, member);
        }
    }

    /// The members of a structure count as those of the derived class.
    template <class Base>
    void visit_base([[maybe_unused]] const char* name, Base& base) {
        if constexpr (shape_of<Base> == Shape::structure)
            call_form<Loads>(self(), base);
        else
            self().member(*name != '\0' ? name : "base", base);
    }

    VirtualBases* virtual_bases_ = nullptr;
};

}  // namespace instep::detail
