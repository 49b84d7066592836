#pragma once

#include <algorithm>
#include <cstdint>
#include <instep/sim/detail/names.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <typeinfo>
#include <utility>
#include <variant>
#include <vector>

#include <instep/sim/detail/schema.hpp>
#include <instep/sim/detail/shape.hpp>

namespace instep {

namespace detail {

/// The part of describing a type that does not depend on the type.
class SchemaBuilder {
public:
    /// Starts a type as the next member of the one that is open. `identity` tells structs apart: if that struct is
    /// open already, the member refers back to it, nothing is opened, and the result is false.
    bool open(std::string_view name, SchemaType type, const std::type_info* identity = nullptr);
    void close() { open_.pop_back(); }
    void add_flag(std::string_view name);

    [[nodiscard]] Schema finish() && { return std::move(schema_); }

private:
    struct OpenType {
        std::uint32_t index;
        const std::type_info* identity;
    };

    Schema schema_;
    std::vector<OpenType> open_;
};

/// Numbers the names from `first`, and leaves out the empty ones.
[[nodiscard]] std::vector<SchemaLabel> make_labels(std::int64_t first, std::vector<std::string> names);

/// Each value must be asked for its name. Those asked are the first 512 of the enum's `count`, or else of its type,
/// starting from -128 if that is signed.
template <class Enum>
std::vector<SchemaLabel> enum_labels() {
    constexpr std::int64_t first = std::is_signed_v<RawOf<Enum>> && !BoundedEnum<Enum> ? -128 : 0;
    constexpr std::int64_t count = [] {
        constexpr std::int64_t most = sizeof(Enum) == 1 ? 256 : 512;
        if constexpr (BoundedEnum<Enum>)
            return std::clamp<std::int64_t>(static_cast<std::int64_t>(Enum::count), 0, most);
        else
            return most;
    }();
    return []<std::int64_t... Index>(std::integer_sequence<std::int64_t, Index...>) {
        return make_labels(first, value_names<static_cast<Enum>(first + Index)...>());
    }(std::make_integer_sequence<std::int64_t, count>{});
}

/// Only structs and enums get one: platforms have different names for the same number or container.
template <class... Alternatives>
std::vector<SchemaLabel> variant_labels(std::type_identity<std::variant<Alternatives...>> /*type*/) {
    std::vector<std::string> names = type_names<Alternatives...>();
    auto name = names.begin();
    for (const bool is_named : {(shape_of<Alternatives> == Shape::structure || std::is_enum_v<Alternatives>)...}) {
        if (!is_named) name->clear();
        ++name;
    }
    return make_labels(0, std::move(names));
}

template <class T>
SchemaType outline() {
    constexpr Shape shape = shape_of<T>;
    SchemaType type;
    if constexpr (shape == Shape::number) {
        using Raw = RawOf<T>;
        type.kind = std::is_signed_v<Raw> ? TypeKind::signed_integer : TypeKind::unsigned_integer;
        type.size = sizeof(Raw);
        if constexpr (std::same_as<T, Fixed>) type.kind = TypeKind::fixed;
        if constexpr (std::is_floating_point_v<T>) type.kind = TypeKind::floating;
        if constexpr (BoundedEnum<T>) type.limit = static_cast<std::uint64_t>(T::count);
        if constexpr (std::is_enum_v<T>) type.labels = enum_labels<T>();
    } else if constexpr (shape == Shape::boolean || shape == Shape::flags) {
        type.kind = shape == Shape::boolean ? TypeKind::boolean : TypeKind::flags;
        type.size = sizeof(T);
    } else if constexpr (shape == Shape::array) {
        type.kind = TypeKind::array;
        type.size = static_cast<std::uint32_t>(std::tuple_size_v<T>);
    }
    if constexpr (shape == Shape::string) type.kind = TypeKind::string;
    if constexpr (shape == Shape::sequence) type.kind = TypeKind::sequence;
    if constexpr (shape == Shape::set) type.kind = TypeKind::set;
    if constexpr (shape == Shape::map) type.kind = TypeKind::map;
    if constexpr (shape == Shape::optional) type.kind = TypeKind::optional;
    if constexpr (shape == Shape::variant) {
        type.kind = TypeKind::variant;
        type.labels = variant_labels(std::type_identity<T>{});
    }
    return type;
}

/// Walks a default value of every struct, every container's element and every variant's alternative.
template <bool AllowFloats>
class Describer : public Archive<Describer<AllowFloats>> {
public:
    explicit Describer(SchemaBuilder& builder) : builder_{builder} {}

    template <class T>
    void member(const char* name, const T& /*value*/) {
        add<T>(name);
    }

    template <class T>
    void add(std::string_view name = {}) {
        static_assert(AllowFloats || !std::is_floating_point_v<T>,
                      "Instep: floats round differently on each platform. Use instep::Fixed, or declare "
                      "`static constexpr bool allow_floats = true;` in a game whose float maths is deterministic.");
        constexpr Shape shape = shape_of<T>;
        if (!builder_.open(name, outline<T>(), shape == Shape::structure ? &typeid(T) : nullptr)) return;
        if constexpr (shape == Shape::flags) {
            for (const std::string_view flag : T::flag_names()) builder_.add_flag(flag);
        } else if constexpr (shape == Shape::map) {
            add<typename T::key_type>();
            add<typename T::mapped_type>();
        } else if constexpr (shape == Shape::array || shape == Shape::sequence || shape == Shape::set ||
                             shape == Shape::optional) {
            add<typename T::value_type>();
        } else if constexpr (shape == Shape::variant || shape == Shape::tuple) {
            add_arguments(std::type_identity<T>{}, shape == Shape::tuple);
        } else if constexpr (shape == Shape::structure && std::is_default_constructible_v<T>) {
            // Content and effects are never loaded, so they may lack a default constructor. Their fields then have no
            // names.
            this->walk_members(*std::make_unique<T>());
        }
        builder_.close();
    }

private:
    template <template <class...> class Template, class... Arguments>
    void add_arguments(std::type_identity<Template<Arguments...>> /*type*/, [[maybe_unused]] bool numbered) {
        [[maybe_unused]] int index = 0;
        (add<Arguments>(numbered ? std::to_string(index++) : std::string{}), ...);
    }

    SchemaBuilder& builder_;
};

}  // namespace detail

/// The schema of `T`, from its `serialize`. It is the same on every platform on which `T` encodes the same.
template <class T, bool AllowFloats = false>
[[nodiscard]] Schema describe() {
    detail::SchemaBuilder builder;
    detail::Describer<AllowFloats>{builder}.template add<T>();
    return std::move(builder).finish();
}

}  // namespace instep
