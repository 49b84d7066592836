#pragma once

#include <functional>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <instep/sim/detail/decode.hpp>
#include <instep/sim/detail/encode.hpp>
#include <instep/sim/detail/family.hpp>
#include <instep/sim/detail/field_walker.hpp>
#include <instep/sim/detail/unsaved.hpp>

/// cereal lets only this template make a `construct`.
template <class T>
struct cereal::memory_detail::LoadAndConstructLoadWrapper<instep::detail::Decoder, T> {
    static void load(instep::detail::Decoder& decoder, T* place, std::function<void()> on_made) {
        using namespace instep::detail;
        cereal::construct<T> construct{place, std::move(on_made)};
        decoder.read_record(
            [&](auto& items) { call_with_version<instep::detail::LoadAndConstruct<T>, T>(items, construct); });
        if (!construct.itsValid) fail_to_decode("load_and_construct did not construct the object");
        if constexpr (has_validate<T>()) std::as_const(*place).validate();
    }
};

namespace instep::detail {

/// How the object of a pointer is made, if it has a default constructor. That may be private, for `cereal::access`.
template <class T>
struct DefaultMaker {
    static std::unique_ptr<T> make() { return std::unique_ptr<T>{cereal::access::construct<T>()}; }

    static void describe(SchemaBuilder& builder) { Describer{builder}.add<T>({}, make().get()); }

    static void* load_unique(Decoder& decoder) {
        std::unique_ptr<T> object = make();
        decoder.read(*object);
        return object.release();
    }

    static void make_shared(Decoder& /*decoder*/, SharedSlot& slot) {
        if constexpr (std::is_default_constructible_v<T>)
            slot.object = std::make_shared<T>();
        else
            slot.object = std::shared_ptr<T>{make()};
        slot.is_made = true;
    }

    static void load(Decoder& decoder, void* object) { decoder.read(*static_cast<T*>(object)); }

    static void reset(void* place) noexcept {
        auto* object = static_cast<T*>(place);
        std::destroy_at(object);
        if constexpr (std::is_default_constructible_v<T>)
            ::new (place) T();
        else
            cereal::access::construct(object);
    }
};

/// And if it has `load_and_construct`.
template <class T>
struct LoadingMaker {
    using Wrapper = cereal::memory_detail::LoadAndConstructLoadWrapper<Decoder, T>;

    struct Room {
        Room() = default;
        Room(const Room&) = delete;
        Room& operator=(const Room&) = delete;
        ~Room() {
            if (place == nullptr) return;
            if (is_made) std::destroy_at(place);
            std::allocator<T>{}.deallocate(place, 1);
        }

        T* place = std::allocator<T>{}.allocate(1);
        bool is_made = false;
    };

    static void describe(SchemaBuilder& builder) { Describer{builder}.add<T, Shape::record>(); }

    static void* load_unique(Decoder& decoder) {
        Room room;
        Wrapper::load(decoder, room.place, [&] { room.is_made = true; });
        return std::exchange(room.place, nullptr);
    }

    /// The slot has its address from the start, since what it loads may point back at it.
    static void make_shared(Decoder& decoder, SharedSlot& slot) {
        const auto room = std::make_shared<Room>();
        slot.object = std::shared_ptr<void>{room, room->place};
        Wrapper::load(decoder, room->place, [&] {
            room->is_made = slot.is_made = true;
            if constexpr (requires(T& object) { cereal::access::shared_from_this(object); })
                slot.object = std::shared_ptr<T>{room->place, [owner = room](T*) mutable { owner.reset(); }};
        });
    }

    static constexpr std::nullptr_t load = nullptr;
    static constexpr std::nullptr_t reset = nullptr;
};

template <class T>
const ObjectType& object_type() {
    using Maker = std::conditional_t<HasLoadAndConstruct<T>, LoadingMaker<T>, DefaultMaker<T>>;
    static constexpr Shape shape = object_shape_of<T>;
    static_cast<void>(&audit<Strictness::lenient, T, shape>);
    static const ObjectType type{
        &typeid(T),
        sizeof(T),
        &portable_name<T>,
        &Maker::describe,
        [](void* object) { throw static_cast<T*>(object); },  // NOLINT(*-throw-by-value-catch-by-reference,cert-err*)
        [](Encoder& encoder, const void* object) { encoder.write<T, shape>(*static_cast<const T*>(object)); },
        &Maker::load_unique,
        &Maker::make_shared,
        Maker::load,
        Maker::reset,
        [](FieldWalker& walker, const void* object) { walker.walk(*static_cast<const T*>(object)); },
        [](UnsavedFinder& finder, const void* played, const void* loaded) {
            finder.compare<true>(*static_cast<const T*>(played), *static_cast<const T*>(loaded));
        }};
    return type;
}

/// C++ has no other way to ask about the bases of a type that is known only at run time.
template <class Base>
std::optional<void*> to_base(const ObjectType& type, void* object) {
    try {
        type.throw_pointer(object);
    } catch (Base* base) {  // NOLINT(*-throw-by-value-catch-by-reference,cert-err*)
        return base;
    } catch (...) {  // NOLINT(bugprone-empty-catch): it is of another family
    }
    return std::nullopt;
}

template <class T>
const Family& family_of() {
    static const Family family = [] {
        if constexpr (!std::is_polymorphic_v<T>)
            return Family{&object_type<T>(), nullptr, portable_name<T>()};
        else if constexpr (shape_of<T> != Shape::refused && !std::is_abstract_v<T> &&
                           (std::is_default_constructible_v<T> || HasLoadAndConstruct<T>))
            return Family{&object_type<T>(), &to_base<T>, portable_name<T>()};
        else
            return Family{nullptr, &to_base<T>, portable_name<T>()};
    }();
    return family;
}

}  // namespace instep::detail

namespace cereal::detail {

template <class T>
struct binding_name;             // NOLINT(readability-identifier-naming)
struct polymorphic_binding_tag;  // NOLINT(readability-identifier-naming)

/// `CEREAL_REGISTER_TYPE` calls a function of this name, and cereal's own does nothing. Being more specific, this one
/// is chosen instead. cereal's archives still bind the class, since they need only be considered.
template <class T>
void instantiate_polymorphic_binding(T* /*type*/, int /*priority*/, const polymorphic_binding_tag& /*tag*/,
                                     const adl_tag& /*lookup*/) {
    if constexpr (instep::detail::shape_of<T> != instep::detail::Shape::refused)
        instep::detail::register_class(instep::detail::object_type<T>(), binding_name<T>::name());
}

}  // namespace cereal::detail
