#pragma once

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include <instep/sim/detail/audit.hpp>
#include <instep/sim/detail/object_type.hpp>
#include <instep/sim/detail/scratch.hpp>
#include <instep/sim/fixed.hpp>
#include <instep/sim/keys.hpp>
#include <instep/sim/rng.hpp>
#include <instep/sim/step.hpp>
#include <instep/sim/vec2.hpp>

/// The entry header of `instep::sim`, with all that the definition of a game needs. A `Game` is a struct whose `step`
/// takes a `Step`, which has each `Player` with their `Keys`, and the `Rng`. Its numbers are `Fixed` and `Vec2`.
namespace instep {

namespace detail {

template <class G>
concept HasIdentity = requires {
    { G::name } -> std::convertible_to<std::string_view>;
    { G::version } -> std::convertible_to<int>;
};
template <class G>
concept HasInput = requires { typename G::Input; };
template <class Input>
concept Foldable = requires(Input& older, const Input& input) {
    { input.guess() } -> std::convertible_to<Input>;
    { older.merge(input) } -> std::same_as<bool>;
};
template <class G>
concept HasMembers = shape_of<G> == Shape::structure || shape_of<G> == Shape::record;
template <class G>
concept HasSettings = requires { typename G::Settings; };
template <class G>
concept HasContent = requires { typename G::Content; };
template <class G>
concept HasEffect = requires { typename G::Effect; };
template <class G>
concept HasResult = requires(const G& game) { game.result().value(); };
template <class G>
concept HasAtBreak = requires(const G& game) {
    { game.at_break() } -> std::convertible_to<bool>;
};
template <class G, class... Content>
concept HasBot = requires(const G& game, const typename G::Input& previous, Rng& rng, const Content&... content) {
    { game.bot(Seat{}, previous, rng, content...) } -> std::convertible_to<typename G::Input>;
};
template <class G>
concept HasPlainBot = HasBot<G>;
template <class G>
concept HasContentBot = HasContent<G> && HasBot<G, typename G::Content>;

/// A static member, whose address is an ordinary pointer.
template <class G>
concept HasTickRate = std::is_pointer_v<decltype(&G::tick_rate)> || std::is_enum_v<decltype(G::tick_rate)>;
template <class G>
concept HasMaxPlayers = std::is_pointer_v<decltype(&G::max_players)> || std::is_enum_v<decltype(G::max_players)>;

/// Whether `Input` has members that its base `Base` knows nothing of.
template <class Input, class Base>
concept AddsFieldsTo =
    !std::same_as<Input, Base> &&
    (sizeof(Input) > sizeof(Base) || (std::same_as<SerializeOwner<Input>, Input> && !std::is_empty_v<Base>));

template <class Newer, class Class>
Newer* merged_type(bool (Class::*)(const Newer&));

/// An inherited `merge` or `guess` that handles only the base would drop the added fields.
template <class Input>
concept FoldsOnlyItsBase =
    AddsFieldsTo<Input, std::remove_pointer_t<decltype(merged_type(&Input::merge))>> ||
    (std::derived_from<Input, decltype(Input{}.guess())> && AddsFieldsTo<Input, decltype(Input{}.guess())>);

template <class Input>
concept SavesOnlyItsBase = form_of<Input> == Form::member_serialize && (sizeof(Input) > sizeof(SerializeOwner<Input>));

template <class G>
struct OptionalParts {
    static auto settings() {
        if constexpr (HasSettings<G>)
            return std::type_identity<typename G::Settings>{};
        else
            return std::type_identity<std::monostate>{};
    }
    static auto content() {
        if constexpr (HasContent<G>)
            return std::type_identity<typename G::Content>{};
        else
            return std::type_identity<std::monostate>{};
    }
    static auto effect() {
        if constexpr (HasEffect<G>)
            return std::type_identity<typename G::Effect>{};
        else
            return std::type_identity<std::monostate>{};
    }
    static auto result() {
        if constexpr (HasResult<G>)
            return std::type_identity<typename decltype(std::declval<const G&>().result())::value_type>{};
        else
            return std::type_identity<std::monostate>{};
    }
};

}  // namespace detail

/// Each is `std::monostate` for a game that has no such part.
template <class G>
using SettingsOf = typename decltype(detail::OptionalParts<G>::settings())::type;
template <class G>
using ContentOf = typename decltype(detail::OptionalParts<G>::content())::type;
template <class G>
using EffectOf = typename decltype(detail::OptionalParts<G>::effect())::type;
template <class G>
using ResultOf = typename decltype(detail::OptionalParts<G>::result())::type;

namespace detail {

template <class G, class Step>
concept StepsWith = (!HasContent<G> && requires(G& game, Step& step) { game.step(step); }) ||
                    requires(G& game, Step& step, const typename G::Content& content) { game.step(step, content); };

/// The step's type decides, since a game may have a type called `Command` for another purpose.
template <class G>
concept HasCommand =
    requires { typename G::Command; } && StepsWith<G, Step<typename G::Input, EffectOf<G>, typename G::Command>>;

template <class G>
auto command_type() {
    if constexpr (HasCommand<G>)
        return std::type_identity<typename G::Command>{};
    else
        return std::type_identity<std::monostate>{};
}

}  // namespace detail

template <class G>
using CommandOf = typename decltype(detail::command_type<G>())::type;

template <class G>
using StepOf = Step<typename G::Input, EffectOf<G>, CommandOf<G>>;

namespace detail {

template <class G>
concept HasStep = StepsWith<G, StepOf<G>>;

}  // namespace detail

/// A default-constructible struct with `name`, `version`, `Input`, `step` and `serialize`. It may also declare:
///
///     static constexpr int tick_rate = 30;            // The default for its server.
///     static constexpr int max_players = 2;           // A further player is refused.
///     static constexpr bool allow_floats = true;      // Its float maths is the same everywhere.
///     static constexpr bool allow_overflow = true;    // `check` is not to report a `Fixed` that overflows.
///     struct Settings {...};  Settings settings;      // Set by the server; list it in `serialize`.
///     struct Content {...};  static Content load_content();   // Read-only; `step` takes it as a second argument.
///     struct Effect {...};                            // `step` takes a `Step<Input, Effect>` and emits these.
///     using Command = ...;                            // From the server; `step` takes a `Step<Input, Effect,
///     Command>`. std::optional<Result> result() const;           // A value ends the match. bool at_break() const; //
///     A draining server may end the match here. Input bot(Seat seat, const Input& previous, Rng& rng) const;   // With
///     content, that is a fourth argument.
template <class G>
concept Game = detail::HasIdentity<G> && detail::HasInput<G> && detail::Foldable<typename G::Input> &&
               detail::HasStep<G> && detail::HasMembers<G> && std::is_default_constructible_v<G>;

namespace detail {

template <class G>
concept HasBadMaxPlayers = HasMaxPlayers<G> && !requires {
    requires int { G::max_players }
    >= 1 && int{G::max_players} <= int{max_seats};
};

/// False, with a compile error, if something that is meant as an optional part would be ignored.
template <class G>
consteval bool check_optional_parts() {
    if constexpr (NamesResult<G> && !HasResult<G>) {
        static_assert(allowed<G>, "Instep: declare a public `std::optional<Result> result() const`, or rename yours.");
    } else if constexpr (NamesAtBreak<G> && !HasAtBreak<G>) {
        static_assert(allowed<G>, "Instep: declare a public `bool at_break() const`, or rename yours.");
    } else if constexpr (NamesBot<G> && !HasPlainBot<G> && !HasContentBot<G>) {
        static_assert(allowed<G>,
                      "Instep: declare a public `Input bot(instep::Seat seat, const Input& previous, "
                      "instep::Rng& rng) const`, or rename yours.");
    } else if constexpr (HasTickRate<G> && !requires { int{G::tick_rate}; }) {
        static_assert(allowed<G>, "Instep: declare `static constexpr int tick_rate`.");
    } else if constexpr (HasBadMaxPlayers<G>) {
        static_assert(allowed<G>, "Instep: declare `static constexpr int max_players`, from 1 to 64.");
    } else if constexpr (FoldsOnlyItsBase<typename G::Input>) {
        static_assert(allowed<G>,
                      "Instep: an Input that adds fields to its base needs its own `Input guess() const` and "
                      "`bool merge(const Input& newer)`, or those fields would be lost.");
    } else if constexpr (SavesOnlyItsBase<typename G::Input>) {
        static_assert(allowed<G>, "Instep: an Input that adds fields to its base needs its own serialize.");
    } else {
        return true;
    }
    return false;
}

}  // namespace detail

/// True for a `Game`. For anything else, one compile error that names the remedy, in place of a concept's many.
template <class G>
consteval bool check_game() {
    using detail::allowed;
    if constexpr (!detail::HasIdentity<G>) {
        static_assert(allowed<G>,
                      "Instep: a game needs `static constexpr std::string_view name` and "
                      "`static constexpr int version`.");
    } else if constexpr (!detail::HasInput<G>) {
        static_assert(allowed<G>,
                      "Instep: a game names its input, as in `using Input = instep::Keys<instep::Key::space>;`.");
    } else if constexpr (!detail::Foldable<typename G::Input>) {
        static_assert(allowed<G>,
                      "Instep: your own Input needs `Input guess() const` and `bool merge(const Input& newer)`.");
    } else if constexpr (!detail::HasStep<G>) {
        static_assert(allowed<G>,
                      "Instep: a game needs `void step(instep::Step<Input>& step)`. With an Effect that is "
                      "`Step<Input, Effect>`, and with a Command `Step<Input, Effect, Command>`. With Content, add the "
                      "argument `const Content&`.");
    } else if constexpr (!std::is_default_constructible_v<G>) {
        static_assert(allowed<G>, "Instep: a game must be default-constructible.");
    } else if constexpr (!detail::HasMembers<G>) {
        detail::remedy_for<G, true>();
    } else {
        return detail::check_optional_parts<G>();
    }
    return false;
}

}  // namespace instep
