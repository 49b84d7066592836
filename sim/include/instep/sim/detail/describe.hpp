#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <typeinfo>
#include <utility>
#include <variant>
#include <vector>

#include <instep/sim/detail/archive.hpp>
#include <instep/sim/detail/audit.hpp>
#include <instep/sim/detail/family.hpp>
#include <instep/sim/detail/names.hpp>
#include <instep/sim/detail/schema_builder.hpp>

namespace instep {

namespace detail {

/// Each value must be asked for its name. Those asked are the first 512 of the enum's `count`, or else of its type,
/// starting from -128 if that is signed.
template <class Enum>
std::vector<SchemaLabel> enum_labels() {
    constexpr bool has_negatives = std::is_signed_v<RawOf<Enum>> && !BoundedEnum<Enum>;
    constexpr std::int64_t first = has_negatives ? within_enum<Enum, -128>() : 0;
    constexpr std::int64_t end = [] {
        constexpr std::int64_t most = (sizeof(Enum) == 1 ? 256 : 512) - (has_negatives ? 128 : 0);
        if constexpr (BoundedEnum<Enum>)
            return std::clamp<std::int64_t>(static_cast<std::int64_t>(Enum::count), 0, most);
        else
            return (std::min)(within_enum<Enum, 511>() + 1, most);
    }();
    return make_labels(
        first, enumerator_names<Enum, RawOf<Enum>, first>(std::make_integer_sequence<std::int64_t, end - first>{}));
}

/// Platforms have different names for the same number or container.
template <class T>
inline constexpr bool has_portable_name =
    shape_of<T> == Shape::structure || shape_of<T> == Shape::record || std::is_enum_v<T>;

template <class T>
std::string portable_name() {
    if constexpr (has_portable_name<T> || std::is_polymorphic_v<T>)
        return type_names<T>().front();
    else
        return {};
}

template <class... Alternatives>
std::vector<SchemaLabel> variant_labels(std::type_identity<std::variant<Alternatives...>> /*type*/) {
    std::vector<std::string> names = type_names<Alternatives...>();
    auto name = names.begin();
    for (const bool is_named : {has_portable_name<Alternatives>...}) {
        if (!is_named) name->clear();
        ++name;
    }
    return make_labels(0, std::move(names));
}

/// For a shape that has one kind.
constexpr TypeKind kind_of(Shape shape) {
    switch (shape) {
        case Shape::boolean: return TypeKind::boolean;
        case Shape::flags: return TypeKind::flags;
        case Shape::string: return TypeKind::string;
        case Shape::array: return TypeKind::array;
        case Shape::sequence:
        case Shape::block: return TypeKind::sequence;
        case Shape::set: return TypeKind::set;
        case Shape::map: return TypeKind::map;
        case Shape::optional: return TypeKind::optional;
        case Shape::variant: return TypeKind::variant;
        case Shape::record: return TypeKind::record;
        case Shape::unique_pointer: return TypeKind::unique_pointer;
        case Shape::shared_pointer: return TypeKind::shared_pointer;
        case Shape::weak_pointer: return TypeKind::weak_pointer;
        default: return TypeKind::structure;
    }
}

template <class T, Shape Of>
constexpr TypeOutline make_outline() {
    TypeOutline type;
    type.kind = kind_of(Of);
    if constexpr (Of == Shape::number) {
        using Raw = RawOf<T>;
        type.kind = std::is_signed_v<Raw> ? TypeKind::signed_integer : TypeKind::unsigned_integer;
        type.size = sizeof(Raw);
        if constexpr (FixedPoint<T>) type.kind = TypeKind::fixed;
        if constexpr (std::is_floating_point_v<T>) type.kind = TypeKind::floating;
        if constexpr (BoundedEnum<T>) type.limit = static_cast<std::uint64_t>(T::count);
        if constexpr (std::is_enum_v<T>) type.labels = &enum_labels<T>;
    }
    if constexpr (Of == Shape::boolean || Of == Shape::flags) type.size = sizeof(T);
    if constexpr (std::is_array_v<T>) type.size = static_cast<std::uint32_t>(std::extent_v<T>);
    if constexpr (is_std_array<T>) type.size = static_cast<std::uint32_t>(std::tuple_size_v<T>);
    if constexpr (Of == Shape::variant) type.labels = [] { return variant_labels(std::type_identity<T>{}); };
    if constexpr (Of == Shape::engine) type.size = engine_mark;
    return type;
}

template <class T, Shape Of>
inline constexpr TypeOutline type_outline = make_outline<T, Of>();

/// Walks a default value of every struct, every container's element and every variant's alternative.
class Describer : public Archive<Describer> {
public:
    explicit Describer(SchemaBuilder& builder) : builder_{builder} {}

    template <class T>
    void member(const char* name, const T& value) {
        add<T>(name, std::addressof(value));
    }

    void size_tag(std::uint32_t& /*count*/) { builder_.refuse("size", remedy_for<SizeTagInSerialize>()); }

    /// `sample` may be null.
    template <class T, Shape Of = shape_of<T>>
    void add(std::string_view name = {}, [[maybe_unused]] const T* sample = nullptr) {
        if constexpr (Of == Shape::refused) {
            builder_.refuse(name, remedy_for<T>());
        } else if constexpr (Of == Shape::stand_in) {
            add<StandInOf<T>>(name);
        } else if (builder_.open(name, type_outline<T, Of>, Of == Shape::structure ? &typeid(T) : nullptr)) {
            add_parts<T, Of>(sample);
            builder_.close();
        }
    }

private:
    template <class T, Shape Of>
    void add_parts([[maybe_unused]] const T* sample) {
        if constexpr (Of == Shape::flags) {
            for (const std::string_view flag : T::flag_names()) builder_.add_flag(flag);
        } else if constexpr (Of == Shape::map) {
            add<typename T::key_type>();
            add<typename T::mapped_type>();
        } else if constexpr (Of == Shape::array) {
            add<ElementOf<T>>({}, sample != nullptr && std::size(*sample) > 0 ? std::data(*sample) : nullptr);
        } else if constexpr (Of == Shape::sequence || Of == Shape::set || Of == Shape::block) {
            add<ElementOf<T>>();
        } else if constexpr (Of == Shape::optional) {
            add<typename T::value_type>();
        } else if constexpr (Of == Shape::variant) {
            add_alternatives(std::type_identity<T>{});
        } else if constexpr (Of == Shape::tuple) {
            add_elements(sample, std::make_index_sequence<std::tuple_size_v<T>>{});
        } else if constexpr (Of == Shape::structure) {
            add_members(sample);
        } else if constexpr (Of == Shape::record) {
            builder_.add_tagged([](std::vector<const TaggedType*>& types) {
                for (const ItemNote* note = first_item_of<T>; note != nullptr; note = note->next)
                    types.push_back(&note->type());
            });
        } else if constexpr (is_pointer(Of)) {
            builder_.add_tagged([](std::vector<const TaggedType*>& types) { family_of<PointeeOf<T>>().list(types); });
        } else if constexpr (Of == Shape::engine) {
            add<std::uint64_t>("checksum");
            add<std::string>("bytes");
            builder_.is_in_view = true;
            add<std::optional<typename T::View>>("view");
            builder_.is_in_view = false;
        }
    }

    /// Content and effects are never loaded, so an element of theirs may have neither a default nor a sample. Its
    /// fields then have no names.
    template <class T>
    void add_members(const T* sample) {
        if (asks_direction<T>) builder_.traits.is_copied_by_loading = true;
        // A second default value might make a cycle of pointers, which nothing would free.
        if (sample != nullptr && (!std::is_default_constructible_v<T> || !IsSafelyCopyable<T>))
            return walk_members(*sample);
        if constexpr (std::is_default_constructible_v<T>) walk_members(*std::make_unique<T>());
    }

    template <class... Alternatives>
    void add_alternatives(std::type_identity<std::variant<Alternatives...>> /*type*/) {
        (add<Alternatives>(), ...);
    }

    template <class T, std::size_t... Index>
    void add_elements([[maybe_unused]] const T* sample, std::index_sequence<Index...> /*elements*/) {
        (add<std::remove_cvref_t<std::tuple_element_t<Index, T>>>(
             std::to_string(Index), sample != nullptr ? std::addressof(std::get<Index>(*sample)) : nullptr),
         ...);
    }

    SchemaBuilder& builder_;
};

template <class T>
const TaggedType& item_type() {
    static const TaggedType type{[](SchemaBuilder& builder) { Describer{builder}.add<T, item_shape_of<T>>(); }, "",
                                 portable_name<T>()};
    return type;
}

/// Refuses at compile time what `T` holds that cannot be saved.
template <class T, bool AllowFloats = true>
void require_storable() {
    static_cast<void>(&audit < AllowFloats ? Strictness::floats : Strictness::no_floats, T >);
}

}  // namespace detail

/// The schema of `T`, from its cereal functions. It is the same on every platform on which `T` encodes the same.
/// Throws `Error` if a registered class that it may point at cannot be saved.
template <class T, bool AllowFloats = false>
[[nodiscard]] Schema describe(const T* sample = nullptr, detail::StateTraits* traits = nullptr) {
    detail::require_storable<T, AllowFloats>();
    detail::SchemaBuilder builder{AllowFloats};
    detail::Describer{builder}.add<T>({}, sample);
    Schema schema = builder.finish();
    if (traits != nullptr) *traits = builder.traits;
    return schema;
}

}  // namespace instep
