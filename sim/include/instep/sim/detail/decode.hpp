#pragma once

#include <cstdint>
#include <cstring>
#include <iterator>
#include <tuple>
#include <utility>
#include <variant>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/describe.hpp>
#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/shared_objects.hpp>
#include <instep/sim/detail/tiling.hpp>
#include <instep/sim/error.hpp>

namespace instep {

namespace detail {

/// Each throws the current exception again, as a `FieldError` whose path starts with this step.
[[noreturn]] void rethrow_in_member(const char* name);
[[noreturn]] void rethrow_in_element(std::size_t index);
[[noreturn]] void rethrow_in_alternative(std::size_t index);

/// Accepts only what `Encoder` can produce, and checks every count against the bytes left before it allocates.
class Decoder : public Archive<Decoder, true> {
public:
    /// A copy's bytes are trusted, so its engines are not restored until they are used.
    Decoder(ByteView bytes, LoadedObjects& objects, bool is_copy) : in_{bytes}, objects_{objects}, is_copy_{is_copy} {}

    template <class T>
    void member(const char* name, T& value) {
        try {
            read(value);
        } catch (...) {
            rethrow_in_member(name);
        }
    }

    template <class T, Shape Of = shape_of<T>>
    void read(T& value) {
        if constexpr (Of == Shape::boolean) {
            value = read_bool();
        } else if constexpr (Of == Shape::number) {
            read_number(value);
        } else if constexpr (Of == Shape::flags) {
            read(value.bits);
        } else if constexpr (Of == Shape::array) {
            read_array(value);
        } else if constexpr (Of == Shape::block) {
            if (in_.number<std::uint32_t>() != value.size()) fail_to_decode("binary_data was saved with another size");
            read_array(value);
        } else if constexpr (Of == Shape::string || Of == Shape::sequence) {
            read_sequence(value);
        } else if constexpr (Of == Shape::set) {
            read_ordered<typename T::key_type>(value);
        } else if constexpr (Of == Shape::map) {
            read_ordered<std::pair<typename T::key_type, typename T::mapped_type>>(value);
        } else if constexpr (Of == Shape::optional) {
            read_optional(value);
        } else if constexpr (Of == Shape::variant) {
            read_variant(value, std::make_index_sequence<std::variant_size_v<T>>{});
        } else if constexpr (Of == Shape::tuple) {
            std::apply([&](auto&... elements) { (this->read(elements), ...); }, value);
        } else if constexpr (Of == Shape::stand_in) {
            StandIn<T>::set(value, read_new<StandInOf<T>>());
        } else if constexpr (Of == Shape::structure) {
            walk_members(value);
        } else if constexpr (Of == Shape::record) {
            read_record([&](auto& items) { items.walk_members(value); });
        } else if constexpr (Of == Shape::unique_pointer) {
            value.reset(static_cast<PointeeOf<T>*>(read_unique(family_of<PointeeOf<T>>())));
        } else if constexpr (is_pointer(Of)) {
            value = std::static_pointer_cast<PointeeOf<T>>(
                read_shared(family_of<PointeeOf<T>>(), Of == Shape::shared_pointer));
        } else if constexpr (Of == Shape::engine) {
            read_engine(value);
        }
        if constexpr (has_validate<T>()) std::as_const(value).validate();
    }

    /// Calls `load` with an archive of the record's members.
    void read_record(const auto& load) {
        ItemReader items{*this, in_.number<std::uint32_t>()};
        descend();
        load(items);
        --depth_;
        if (items.left > 0) fail_to_decode("load reads fewer members than save wrote");
    }

    void size_tag(std::uint32_t& count) { count = static_cast<std::uint32_t>(read_count(1)); }

    /// Follows the root.
    void finish() {
        if (objects_.slots.empty()) return in_.expect_end();
        // Another decoder, so that for plain values this one's address does not escape and it can stay in registers.
        Decoder rest{in_.rest(), objects_, is_copy_};
        rest.allocated_ = allocated_;
        rest.finish_objects();
    }

private:
    struct ItemReader : Archive<ItemReader, true> {
        ItemReader(Decoder& from, std::uint32_t count) : decoder{from}, left{count} {}

        template <class T>
        void member(const char* name, T& value) {
            try {
                decoder.begin_item(item_type<T>().tag, left);
                decoder.read<T, item_shape_of<T>>(value);
            } catch (...) {
                rethrow_in_member(name);
            }
        }

        void size_tag(std::uint32_t& count) {
            decoder.begin_item(item_type<std::uint32_t>().tag, left);
            decoder.size_tag(count);
        }

        Decoder& decoder;
        std::uint32_t left;
    };

    void begin_item(std::uint32_t tag, std::uint32_t& items_left);

    /// Each gives the base that the family is of, or null.
    [[nodiscard]] void* read_unique(const Family& family);
    [[nodiscard]] std::shared_ptr<void> read_shared(const Family& family, bool is_owner);
    void open_object_table();
    void load_object(SharedSlot& slot);
    void finish_objects();

    template <class T>
    void read_engine(T& engine) {
        const auto checksum = in_.number<std::uint64_t>();
        engine.slot_.set_bytes(in_.bytes(in_.number<std::uint32_t>()));
        static_cast<void>(read_new<std::optional<typename T::View>>());
        if (!is_copy_) engine.slot_.restore(checksum);
    }

    template <class T>
    T read_new() {
        T value = T();
        read(value);
        return value;
    }

    bool read_bool() {
        const auto byte = in_.number<std::uint8_t>();
        if (byte > 1) fail_to_decode("a bool is neither 0 nor 1");
        return byte == 1;
    }

    template <class T>
    void read_number(T& value) {
        const auto raw = in_.number<RawOf<T>>();
        if constexpr (BoundedEnum<T>) {
            if (static_cast<std::uint64_t>(raw) >= static_cast<std::uint64_t>(T::count)) {
                fail_to_decode("an enum is out of range: every value must be below its `count`");
            }
        }
        set_raw(value, raw);
    }

    template <class Optional>
    void read_optional(Optional& optional) {
        if (!read_bool()) return optional.reset();
        // Clang takes a nested struct with default members for one that has no default constructor.
        if constexpr (requires { optional.emplace(); })
            read(optional.emplace());
        else
            read(optional.emplace(typename Optional::value_type{}));
    }

    template <class Array>
    void read_array(Array& array) {
        using Element = ElementOf<Array>;
        if constexpr (MayTile<Array>) {
            if (tiling_of<Element>().loads_as_memory) return copy(in_.bytes(std::size(array) * sizeof(Element)), array);
        }
        read_elements(array);
    }

    template <class Container>
    void read_elements(Container& container) {
        std::size_t index = 0;
        try {
            for (auto&& element : container) {
                if constexpr (std::same_as<ElementOf<Container>, bool>)
                    element = read_bool();  // std::vector<bool> yields proxies.
                else
                    read(element);
                ++index;
            }
        } catch (...) {
            rethrow_in_element(index);
        }
    }

    template <class Sequence>
    void read_sequence(Sequence& sequence) {
        using Element = typename Sequence::value_type;
        static_assert(!std::is_empty_v<Element>, "Instep: in place of a list of empty structs, store their count.");
        const std::size_t count = read_count(sizeof(Element));
        if constexpr (MayTile<Sequence>) {
            if (tiling_of<Element>().loads_as_memory) {
                const ByteView block = in_.bytes(count * sizeof(Element));
                sequence.resize(count);
                return copy(block, sequence);
            }
        }
        descend();
        sequence.resize(count);  // Without clearing it, so that the elements' own memory is reused too.
        read_elements(sequence);
        --depth_;
    }

    template <class Element, class Container>
    void read_ordered(Container& container) {
        const std::size_t count = read_count(sizeof(Element));
        descend();
        container.clear();
        for (std::size_t index = 0; index < count; ++index) {
            const auto added = container.emplace_hint(container.end(), read_new<Element>());
            if (container.size() != index + 1 || std::next(added) != container.end()) {
                fail_to_decode("a key is repeated or out of order: the comparator must be a strict weak order");
            }
        }
        --depth_;
    }

    template <class Variant, std::size_t... Index>
    void read_variant(Variant& variant, std::index_sequence<Index...> /*alternatives*/) {
        const std::size_t index = in_.number<std::uint8_t>();
        if (index >= sizeof...(Index)) fail_to_decode("a variant's index is out of range");
        try {
            static_cast<void>(((index == Index && (read(variant.template emplace<Index>()), true)) || ...));
        } catch (...) {
            rethrow_in_alternative(index);
        }
    }

    std::size_t read_count(std::size_t element_size) {
        const auto count = in_.number<std::uint32_t>();
        if (count > in_.rest().size()) fail_to_decode("a count is larger than the bytes that are left");
        count_memory(std::uint64_t{count} * element_size);
        return count;
    }

    void count_memory(std::uint64_t size) {
        allocated_ += size;
        if (allocated_ > max_allocated) fail_to_decode("the containers would take more than 1 GiB of memory");
    }

    void descend() {
        if (++depth_ > max_depth_) fail_on_depth(max_depth_);
    }
    [[noreturn]] static void fail_on_depth(int limit);

    template <class Container>
    static void copy(ByteView block, Container& to) {
        if (std::size(to) > 0) std::memcpy(static_cast<void*>(std::data(to)), block.data(), block.size());
    }

    /// An element can be far larger in memory than encoded, as an empty optional is.
    static constexpr std::uint64_t max_allocated = std::uint64_t{4} * max_snapshot_bytes;

    ByteReader in_;
    LoadedObjects& objects_;
    bool is_copy_;
    std::uint64_t allocated_ = 0;
    /// Within the root or one shared object.
    int depth_ = 0;
    int max_depth_ = max_nesting;
    /// Of the shared objects that are being loaded around this one.
    int outer_depth_ = 0;
};

template <class T>
void decode_over(ByteView bytes, T& value, bool is_copy = false) {
    LoadedObjects objects{bytes};
    Decoder decoder{bytes, objects, is_copy};
    decoder.member("", value);
    decoder.finish();
}

}  // namespace detail

/// Reads all of `bytes` over `value`, reusing its memory. Throws `DecodeError`, also for whatever a `validate` throws,
/// and `value` is then partly overwritten.
template <class T>
void decode(ByteView bytes, T& value) {
    detail::require_storable<T>();
    detail::decode_over(bytes, value);
}

template <class T>
[[nodiscard]] T decode(ByteView bytes) {
    T value{};
    decode(bytes, value);
    return value;
}

}  // namespace instep
