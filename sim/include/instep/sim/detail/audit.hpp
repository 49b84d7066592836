#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <variant>

#include <instep/sim/detail/archive.hpp>
#include <instep/sim/detail/refusal.hpp>

// Runs before the initialisers of the user's own globals, one of which may make the rules.
#ifdef __GNUC__
#define INSTEP_EARLY [[gnu::init_priority(101)]]
#else
#define INSTEP_EARLY
#endif

/// What only the compiler can see: every member that a cereal function might list, in any branch. These functions are
/// compiled and never called. Compiling them refuses what cannot be saved, and leaves notes that are made at start-up.
namespace instep::detail {

enum class Strictness : std::uint8_t {
    no_floats,
    floats,
    /// For a registered class, which may be no part of a game. If it is, `describe` refuses it.
    lenient
};

struct TaggedType;

template <class T>
const TaggedType& item_type();

/// One of the types that a record may list.
struct ItemNote {
    ItemNote(const ItemNote*& first, const TaggedType& (*of)()) noexcept : type{of}, next{std::exchange(first, this)} {}

    const TaggedType& (*type)();
    const ItemNote* next;
};

template <class Record>
inline const ItemNote* first_item_of = nullptr;
template <class Record, class Item>
INSTEP_EARLY inline const ItemNote item_note{first_item_of<Record>, &item_type<Item>};

/// Whether its `serialize` asks which way it is going, and so may do more than list members.
template <class T>
inline bool asks_direction = false;

struct FlagSetter {
    explicit FlagSetter(bool& flag) noexcept { flag = true; }
};

template <class T>
INSTEP_EARLY inline const FlagSetter direction_note{asks_direction<T>};

#undef INSTEP_EARLY

template <class T, bool Answer>
struct NotedDirection : std::bool_constant<Answer> {
    using Note = std::integral_constant<const FlagSetter*, &direction_note<T>>;
};

/// `T` is all or part of a member of `Owner` whose type is `Member`.
template <Strictness Mode, class T, Shape Of = shape_of<T>, class Owner = void, class Member = T>
void audit();

template <Strictness Mode, class Owner, bool IsRecord>
struct Auditor : Archive<Auditor<Mode, Owner, IsRecord>> {
    using is_loading = NotedDirection<Owner, false>;  // NOLINT(readability-identifier-naming)
    using is_saving = NotedDirection<Owner, true>;    // NOLINT(readability-identifier-naming)

    template <class T>
    void member(const char* /*name*/, const T& /*value*/) {
        if constexpr (IsRecord) static_cast<void>(&item_note<Owner, T>);
        audit<Mode, T, IsRecord ? item_shape_of<T> : shape_of<T>, Owner>();
    }

    void size_tag(std::uint32_t& count) {
        if constexpr (IsRecord)
            member("", count);
        else
            audit<Mode, SizeTagInSerialize>();
    }

    static void walk(Auditor& auditor, Owner& value) { call_form<false>(auditor, value); }
};

template <Strictness Mode, class Owner, class Member, template <class...> class Template, class... Parts>
void audit_each(std::type_identity<Template<Parts...>> /*type*/) {
    (audit<Mode, std::remove_cvref_t<Parts>, shape_of<std::remove_cvref_t<Parts>>, Owner, Member>(), ...);
}

template <Strictness Mode, class T, Shape Of, class Owner, class Member>
void audit() {
    constexpr auto audit_parts = []<class... Parts>() {
        audit_each<Mode, Owner, Member>(std::type_identity<std::tuple<Parts...>>{});
    };
    constexpr bool is_float = Mode == Strictness::no_floats && std::is_floating_point_v<T>;
    if constexpr (Of == Shape::refused || is_float || requires { requires is_pointer(Of) && !HasCerealPointers<T>; }) {
        if constexpr (Mode != Strictness::lenient) remedy_for<T, true, member_for_message<Owner, Member>()>();
    } else if constexpr (Of == Shape::structure || Of == Shape::record) {
        static_cast<void>(&Auditor<Mode, T, Of == Shape::record>::walk);
    } else if constexpr (Of == Shape::variant || Of == Shape::tuple) {
        audit_each<Mode, Owner, Member>(std::type_identity<T>{});
    } else if constexpr (Of == Shape::map) {
        audit_parts.template operator()<typename T::key_type, typename T::mapped_type>();
    } else if constexpr (Of == Shape::array || Of == Shape::sequence || Of == Shape::set || Of == Shape::block) {
        audit<Mode, ElementOf<T>, shape_of<ElementOf<T>>, Owner, Member>();
    } else if constexpr (Of == Shape::optional) {
        audit_parts.template operator()<typename T::value_type>();
    } else if constexpr (Of == Shape::stand_in) {
        audit_parts.template operator()<StandInOf<T>>();
    } else if constexpr (Of == Shape::engine) {
        audit<Mode == Strictness::lenient ? Mode : Strictness::floats, typename T::View>();
    } else if constexpr (is_pointer(Of)) {
        if constexpr (!std::is_polymorphic_v<PointeeOf<T>>)
            audit<Mode, PointeeOf<T>, object_shape_of<PointeeOf<T>>, Owner, Member>();
    }
}

}  // namespace instep::detail
