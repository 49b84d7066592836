#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <cereal/cereal.hpp>

#include <instep/sim/detail/optional_members.hpp>

namespace cereal {
/// A base of Instep's archives, so that a call with one finds the functions that users declare in this namespace.
struct InstepArchive {};
}  // namespace cereal

/// Which of a type's cereal functions the archives call. What a type declares for itself outranks what it inherits.
namespace instep::detail {

/// What cereal code may ask of an archive's type.
template <bool Loads>
struct ArchiveBase : std::conditional_t<Loads, cereal::detail::InputArchiveBase, cereal::detail::OutputArchiveBase>,
                     cereal::InstepArchive {
    using is_loading = std::bool_constant<Loads>;  // NOLINT(readability-identifier-naming)
    using is_saving = std::bool_constant<!Loads>;  // NOLINT(readability-identifier-naming)

    /// Nothing is put off: `cereal::defer` is for long chains of pointers, and here those need no stack.
    void serializeDeferments() {}  // NOLINT(readability-identifier-naming)
};

/// Stands in for every archive when asking which functions a type has.
template <bool Loads>
struct AnyArchive : ArchiveBase<Loads> {
    AnyArchive& operator()(const auto&... /*members*/) { return *this; }
    AnyArchive& operator&(const auto& /*member*/) { return *this; }
    AnyArchive& operator<<(const auto& /*member*/) { return *this; }
    AnyArchive& operator>>(const auto& /*member*/) { return *this; }
};
using AnyWriter = AnyArchive<false>;
using AnyReader = AnyArchive<true>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTEP_CALLER(Name, function)                                                        \
    struct Name {                                                                            \
        template <class... Arguments>                                                        \
        auto operator()(Arguments&... arguments) const -> decltype(function(arguments...)) { \
            return function(arguments...);                                                   \
        }                                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

INSTEP_CALLER(MemberSerialize, cereal::access::member_serialize);
INSTEP_CALLER(MemberSave, cereal::access::member_save);
INSTEP_CALLER(MemberLoad, cereal::access::member_load);
INSTEP_CALLER(MemberSaveMinimal, cereal::access::member_save_minimal);
INSTEP_CALLER(MemberLoadMinimal, cereal::access::member_load_minimal);
INSTEP_CALLER(FreeSerialize, serialize);
INSTEP_CALLER(FreeSave, save);
INSTEP_CALLER(FreeLoad, load);
INSTEP_CALLER(FreeSaveMinimal, save_minimal);
INSTEP_CALLER(FreeLoadMinimal, load_minimal);

/// Each function here is a better match than one written for a base of `T`, and a worse one than one written for `T`.
namespace own {

struct Missing {};

template <class Archive, class T>
Missing serialize(Archive&, T&);
template <class Archive, class T>
Missing serialize(Archive&, T&, std::uint32_t);
template <class Archive, class T>
Missing save(Archive&, const T&);
template <class Archive, class T>
Missing save(Archive&, const T&, std::uint32_t);
template <class Archive, class T>
Missing save_minimal(const Archive&, const T&);
template <class Archive, class T>
Missing save_minimal(const Archive&, const T&, std::uint32_t);

INSTEP_CALLER(Serialize, serialize);
INSTEP_CALLER(Save, save);
INSTEP_CALLER(SaveMinimal, save_minimal);

template <class Caller, class T, class... Version>
concept Has = requires(AnyWriter& archive, T& value, Version... version) {
    requires !std::same_as<decltype(Caller{}(archive, value, version...)), Missing>;
};

}  // namespace own

#undef INSTEP_CALLER

template <class Caller, class Archive, class T, class... Version>
concept Calls = requires(Archive& archive, T& value, Version... version) { Caller{}(archive, value, version...); };

template <class Caller, class Archive, class T>
concept CallsEitherWay = Calls<Caller, Archive, T> || Calls<Caller, Archive, T, std::uint32_t>;

/// The class that declares a member function of `T`, which must be public for this to be known.
template <class T>
using SerializeOwner = std::remove_pointer_t<decltype(declaring_class(&T::template serialize<AnyWriter>))>;
template <class T>
using SaveOwner = std::remove_pointer_t<decltype(declaring_class(&T::template save<AnyWriter>))>;
template <class T>
using SaveMinimalOwner = std::remove_pointer_t<decltype(declaring_class(&T::template save_minimal<AnyWriter>))>;

template <class T, template <class> class Owner>
concept Inherits = (!std::same_as<Owner<T>, T>);

/// Calls whichever `load_and_construct` `T` has.
template <class T>
struct LoadAndConstruct {
    template <class Archive, class Outside = cereal::LoadAndConstruct<T>, class... Version>
    auto operator()(Archive& archive, cereal::construct<T>& construct, Version... version) const
        -> decltype(Outside::load_and_construct(archive, construct, version...)) {
        return Outside::load_and_construct(archive, construct, version...);
    }

    template <class Archive, class... Version>
        requires requires(Archive& archive, cereal::construct<T>& construct, Version... version) {
            { cereal::access::load_and_construct<T>(archive, construct, version...) } -> std::same_as<void>;
        }
    void operator()(Archive& archive, cereal::construct<T>& construct, Version... version) const {
        cereal::access::load_and_construct<T>(archive, construct, version...);
    }
};

/// cereal's own test, `access::load_and_construct`, has a fallback that takes anything, so its result type decides.
template <class T>
concept HasLoadAndConstruct = CallsEitherWay<LoadAndConstruct<T>, AnyReader, cereal::construct<T>>;

/// The first six are in the order of `cereal::specialization`.
enum class Form : std::uint8_t {
    member_serialize,
    member_pair,
    member_minimal,
    free_serialize,
    free_pair,
    free_minimal,
    none,
    ambiguous
};

template <class T, Form Which>
concept IsSpecialized =
    !std::is_base_of_v<std::false_type, cereal::specialize<AnyWriter, T, static_cast<cereal::specialization>(Which)>>;

template <class Caller, class T>
concept HasOwn = own::Has<Caller, T> || own::Has<Caller, T, std::uint32_t>;

/// 0 for a form that `T` lacks, 1 for one that it inherits, and 2 for its own. A `save` with no `load` counts as
/// inherited, since it may have nothing to do with cereal.
template <class T>
consteval std::array<int, 6> rank_forms() {
    const auto rank = [](bool has, bool is_own) { return has ? 1 + int{is_own} : 0; };
    return {rank(CallsEitherWay<MemberSerialize, AnyWriter, T>, !Inherits<T, SerializeOwner>),
            rank(CallsEitherWay<MemberSave, AnyWriter, const T>,
                 !Inherits<T, SaveOwner> && (CallsEitherWay<MemberLoad, AnyReader, T> || HasLoadAndConstruct<T>)),
            rank(CallsEitherWay<MemberSaveMinimal, const AnyWriter, const T>, !Inherits<T, SaveMinimalOwner>),
            rank(CallsEitherWay<FreeSerialize, AnyWriter, T>, HasOwn<own::Serialize, T>),
            rank(CallsEitherWay<FreeSave, AnyWriter, const T>,
                 HasOwn<own::Save, const T> && (CallsEitherWay<FreeLoad, AnyReader, T> || HasLoadAndConstruct<T>)),
            rank(CallsEitherWay<FreeSaveMinimal, const AnyWriter, const T>, HasOwn<own::SaveMinimal, const T>)};
}

template <class T>
consteval Form find_form() {
    using enum Form;
    constexpr std::array specialized{IsSpecialized<T, member_serialize>, IsSpecialized<T, member_pair>,
                                     IsSpecialized<T, member_minimal>,   IsSpecialized<T, free_serialize>,
                                     IsSpecialized<T, free_pair>,        IsSpecialized<T, free_minimal>};
    for (std::size_t index = 0; index < specialized.size(); ++index) {
        if (specialized[index]) return static_cast<Form>(index);
    }
    // The usual case is also the quickest to compile.
    if constexpr (requires { requires std::same_as<SerializeOwner<T>, T> && !own::Has<own::Serialize, T>; }) {
        return member_serialize;
    } else {
        Form best = none;
        int best_rank = 0;
        for (int index = 0; const int rank : rank_forms<T>()) {
            if (rank == 2 && best_rank == 2) return ambiguous;
            if (rank > best_rank) best = static_cast<Form>(index);
            if (rank > best_rank) best_rank = rank;
            ++index;
        }
        return best;
    }
}

template <class T>
inline constexpr Form form_of = find_form<T>();

/// Adds the version of `T` to the arguments if the function needs one, or if `PrefersVersion`.
template <class Caller, class T, bool PrefersVersion = false>
decltype(auto) call_with_version(auto&... arguments) {
    if constexpr (!PrefersVersion && requires { Caller{}(arguments...); }) {
        return Caller{}(arguments...);
    } else {
        const std::uint32_t version = cereal::detail::Version<T>::version;
        return Caller{}(arguments..., version);
    }
}

/// Calls the `serialize`, the `save` or the `load` of `value`.
template <bool Loads, class Archive, class T>
void call_form(Archive& archive, T& value) {
    constexpr Form form = form_of<T>;
    if constexpr (form == Form::member_serialize) {
        if constexpr (requires { cereal::access::member_serialize(archive, value); })
            cereal::access::member_serialize(archive, value);
        else
            call_with_version<MemberSerialize, T>(archive, value);
    } else if constexpr (form == Form::member_pair) {
        call_with_version<std::conditional_t<Loads, MemberLoad, MemberSave>, T>(archive, value);
    } else if constexpr (form == Form::free_serialize) {
        call_with_version<FreeSerialize, T, own::Has<own::Serialize, T, std::uint32_t>>(archive, value);
    } else if constexpr (form == Form::free_pair) {
        constexpr bool has_version = own::Has<own::Save, const T, std::uint32_t>;
        const T& constant = value;
        if constexpr (Loads)
            call_with_version<FreeLoad, T, has_version>(archive, value);
        else
            call_with_version<FreeSave, T, has_version>(archive, constant);
    }
}

/// Whether <cereal/types/memory.hpp> is included, as it must be to save a pointer. `T` only delays the question.
template <class T>
concept HasCerealPointers = Calls<FreeSave, AnyWriter, const std::weak_ptr<std::type_identity<T>>>;

/// Whether a copy is sure to compile. A class that holds a `std::vector<std::unique_ptr<X>>` claims to be copyable, and
/// nothing can see inside it, so no such claim is believed where pointers can be saved.
template <class T>
concept IsSafelyCopyable = std::copyable<T> && (std::is_trivially_copyable_v<T> || !HasCerealPointers<T>);

}  // namespace instep::detail
