#pragma once

#include <concepts>
#include <type_traits>

/// Finds the functions that a type may declare, such as `validate`. One that has the name and not the signature must be
/// a compile error, since it would otherwise never be called.
namespace instep::detail {

/// Lets a `static_assert` fire only for the type that reaches it.
template <class>
inline constexpr bool allowed = false;

struct OptionalNames {
    int validate, result, at_break, bot, checksum, view;
};

/// A name is ambiguous here if `T` has a member of that name, even one that is overloaded, a template or private.
template <class T>
struct WithOptionalNames : T, OptionalNames {};  // NOLINT(cppcoreguidelines-virtual-class-destructor)

template <class T>
concept Derivable = std::is_class_v<T> && !std::is_final_v<T>;

/// Defines a concept: `T` has a member called `name` that is no variable, enumerator or type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTEP_NAMES_FUNCTION(Concept, name)                                                                      \
    template <class T>                                                                                            \
    concept Concept = (requires { &T::name; } || (Derivable<T> && !requires { &WithOptionalNames<T>::name; })) && \
                      !requires { requires std::is_object_v<std::remove_reference_t<decltype(T::name)>>; } &&     \
                      !requires { typename T::name; }
// NOLINTEND(bugprone-macro-parentheses)

INSTEP_NAMES_FUNCTION(NamesValidate, validate);
INSTEP_NAMES_FUNCTION(NamesResult, result);
INSTEP_NAMES_FUNCTION(NamesAtBreak, at_break);
INSTEP_NAMES_FUNCTION(NamesBot, bot);
INSTEP_NAMES_FUNCTION(NamesChecksum, checksum);
INSTEP_NAMES_FUNCTION(NamesView, view);

#undef INSTEP_NAMES_FUNCTION

template <class T>
consteval bool has_validate() {
    constexpr bool is_callable = requires(const T& value) {
        { value.validate() } -> std::same_as<void>;
    };
    static_assert(is_callable || !NamesValidate<T>,
                  "Instep: declare a public `void validate() const` that throws for a bad value, or rename yours.");
    return is_callable;
}

/// The class that declares a member, given a pointer to it.
template <class Member, class Class>
Class* declaring_class(Member Class::*);

}  // namespace instep::detail
