#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <instep/sim/detail/names.hpp>

/// The members of a plain struct, whether or not its `serialize` lists them. They are counted by how many `{}` can
/// initialise it, and reached by a structured binding of that many names.
namespace instep::detail {

// Calls CASE(count, X(name)...) for each count from 1 to 65.
// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define INSTEP_EIGHT(X, p) X(p##1), X(p##2), X(p##3), X(p##4), X(p##5), X(p##6), X(p##7), X(p##8)
#define INSTEP_ROW(CASE, X, n, p, ...)                                                \
    CASE(n + 1, __VA_ARGS__, X(p##1))                                                 \
    CASE(n + 2, __VA_ARGS__, X(p##1), X(p##2))                                        \
    CASE(n + 3, __VA_ARGS__, X(p##1), X(p##2), X(p##3))                               \
    CASE(n + 4, __VA_ARGS__, X(p##1), X(p##2), X(p##3), X(p##4))                      \
    CASE(n + 5, __VA_ARGS__, X(p##1), X(p##2), X(p##3), X(p##4), X(p##5))             \
    CASE(n + 6, __VA_ARGS__, X(p##1), X(p##2), X(p##3), X(p##4), X(p##5), X(p##6))    \
    CASE(n + 7, __VA_ARGS__, X(p##1), X(p##2), X(p##3), X(p##4), X(p##5), X(p##6), X(p##7)) \
    CASE(n + 8, __VA_ARGS__, INSTEP_EIGHT(X, p))
#define INSTEP_FOUR_ROWS(CASE, X, n, p, ...)                                          \
    INSTEP_ROW(CASE, X, n, p##a, __VA_ARGS__)                                         \
    INSTEP_ROW(CASE, X, n + 8, p##b, __VA_ARGS__, INSTEP_EIGHT(X, p##a))              \
    INSTEP_ROW(CASE, X, n + 16, p##c, __VA_ARGS__, INSTEP_EIGHT(X, p##a), INSTEP_EIGHT(X, p##b)) \
    INSTEP_ROW(CASE, X, n + 24, p##d, __VA_ARGS__, INSTEP_EIGHT(X, p##a), INSTEP_EIGHT(X, p##b), INSTEP_EIGHT(X, p##c))
#define INSTEP_EACH_COUNT(CASE, X)                                                    \
    CASE(1, X(first))                                                                 \
    INSTEP_FOUR_ROWS(CASE, X, 1, m, X(first))                                         \
    INSTEP_FOUR_ROWS(CASE, X, 33, n, X(first),                                        \
        INSTEP_EIGHT(X, ma), INSTEP_EIGHT(X, mb), INSTEP_EIGHT(X, mc), INSTEP_EIGHT(X, md))

#define INSTEP_BRACES(name) {}
#define INSTEP_NAME(name) name
#define INSTEP_TAKES(count, ...)                                                      \
    template <class T, class... More>                                                 \
    constexpr bool takes(Count<count>) { return requires { T{__VA_ARGS__, More{}...}; }; }
#define INSTEP_BIND(count, ...)                                                       \
    constexpr auto bind_members(Count<count>, const auto& value, const auto& use) {   \
        const auto& [__VA_ARGS__] = value;                                            \
        return use(__VA_ARGS__);                                                      \
    }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

inline constexpr std::size_t max_bound_members = 64;

template <std::size_t Value>
using Count = std::integral_constant<std::size_t, Value>;

/// Whether `T` can be initialised by that many `{}` and then a value of each of `More`.
template <class T, class... More>
constexpr bool takes(Count<0> /*count*/) {
    return requires { T{More{}...}; };
}

INSTEP_EACH_COUNT(INSTEP_TAKES, INSTEP_BRACES)
INSTEP_EACH_COUNT(INSTEP_BIND, INSTEP_NAME)

#undef INSTEP_BIND
#undef INSTEP_BRACES
#undef INSTEP_EACH_COUNT
#undef INSTEP_EIGHT
#undef INSTEP_FOUR_ROWS
#undef INSTEP_NAME
#undef INSTEP_ROW
#undef INSTEP_TAKES

struct AnyValue {
    template <class U>
    operator U() const;
};

struct AnyReference {
    template <class U>
    operator U&() const;
};

struct AnyUnion {
    template <class U>
        requires std::is_union_v<U>
    operator U() const;
};

template <class T, bool OnlyEmpty = false>
struct AnyBase {
    template <class U>
        requires(std::is_base_of_v<U, T> && !std::is_same_v<U, T> && (!OnlyEmpty || std::is_empty_v<U>))
    operator U() const;
};

/// How many members a structured binding of `T` has, from the initialiser at `Index` on. Negative if that is unknown,
/// or if a binding would not compile: for a union, a base with members, or a member that `{}` cannot initialise.
template <class T, std::size_t Index = 0>
constexpr int count_members() {
    constexpr int unknown = -1000;
    constexpr Count<Index> here;
    if constexpr (Index > max_bound_members || takes<T, AnyUnion>(here)) {
        return unknown;
    } else if constexpr (!takes<T>(Count<Index + 1>{})) {
        return takes<T, AnyValue>(here) || takes<T, AnyReference>(here) ? unknown : 0;
    } else if constexpr (takes<T, AnyBase<T>>(here)) {
        return Index == 0 && takes<T, AnyBase<T, true>>(here) ? count_members<T, Index + 1>() : unknown;
    } else {
        return 1 + count_members<T, Index + 1>();
    }
}

template <class T>
concept Bindable = std::is_class_v<T> && std::is_aggregate_v<T> && !std::is_empty_v<T> &&
                   !requires { std::tuple_size<T>::value; } && requires { T{}; } && (count_members<T>() > 0);

/// Calls `use` with all the members.
template <Bindable T>
constexpr auto with_members(const T& value, const auto& use) {
    return bind_members(Count<count_members<T>()>{}, value, use);
}

/// Room for a `T`, which gives its members addresses at compile time without making one.
template <class T>
union Unmade {
    constexpr Unmade() : nothing{} {}
    constexpr ~Unmade() {}  // NOLINT(modernize-use-equals-default): that would be deleted

    char nothing;
    T value;
};

template <class T>
inline Unmade<T> unmade;

struct MemberAddress {
    const void* address;
};

struct ListAddresses {
    constexpr auto operator()(const auto&... members) const {
        return std::array{MemberAddress{static_cast<const void*>(std::addressof(members))}...};
    }
};

/// They are all empty if one is a bit field, which has no address.
template <Bindable T>
const std::vector<std::string>& member_names() {
    static const std::vector<std::string> names = []<std::size_t... Index>(std::index_sequence<Index...>) {
        if constexpr (requires { spell_values<with_members(unmade<T>.value, ListAddresses{})>(); }) {
            constexpr auto addresses = with_members(unmade<T>.value, ListAddresses{});
            return value_names<addresses[Index]...>();
        } else {
            return std::vector<std::string>(sizeof...(Index));
        }
    }(std::make_index_sequence<count_members<T>()>{});
    return names;
}

}  // namespace instep::detail
