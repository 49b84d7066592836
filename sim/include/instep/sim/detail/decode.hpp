#pragma once

#include <cstdint>
#include <cstring>
#include <iterator>
#include <tuple>
#include <utility>
#include <variant>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/shape.hpp>
#include <instep/sim/detail/tiling.hpp>
#include <instep/sim/error.hpp>
#include <instep/sim/limits.hpp>

namespace instep {

namespace detail {

/// Each throws the current exception again, as a `FieldError` whose path starts with this step.
[[noreturn]] void rethrow_in_member(const char* name);
[[noreturn]] void rethrow_in_element(std::size_t index);
[[noreturn]] void rethrow_in_alternative(std::size_t index);

/// Accepts only what `Encoder` can produce, and checks every count against the bytes left before it allocates.
class Decoder : public Archive<Decoder> {
public:
    explicit Decoder(ByteView bytes) : in_{bytes} {}

    template <class T>
    void member(const char* name, T& value) {
        try {
            read(value);
        } catch (...) {
            rethrow_in_member(name);
        }
    }

    template <class T>
    void read(T& value) {
        constexpr Shape shape = shape_of<T>;
        if constexpr (shape == Shape::boolean) {
            value = read_bool();
        } else if constexpr (shape == Shape::number) {
            value = read_number<T>();
        } else if constexpr (shape == Shape::flags) {
            read(value.bits);
        } else if constexpr (shape == Shape::array) {
            read_array(value);
        } else if constexpr (shape == Shape::string || shape == Shape::sequence) {
            read_sequence(value);
        } else if constexpr (shape == Shape::set) {
            read_ordered<typename T::key_type>(value);
        } else if constexpr (shape == Shape::map) {
            read_ordered<std::pair<typename T::key_type, typename T::mapped_type>>(value);
        } else if constexpr (shape == Shape::optional) {
            value = read_bool() ? T{read_new<typename T::value_type>()} : T{};
        } else if constexpr (shape == Shape::variant) {
            read_variant(value, std::make_index_sequence<std::variant_size_v<T>>{});
        } else if constexpr (shape == Shape::tuple) {
            std::apply([&](auto&... elements) { (this->read(elements), ...); }, value);
        } else if constexpr (shape == Shape::structure) {
            walk_members(value);
        }
        if constexpr (has_validate<T>()) std::as_const(value).validate();
    }

    void expect_end() const { in_.expect_end(); }

private:
    template <class T>
    T read_new() {
        T value{};
        read(value);
        return value;
    }

    bool read_bool() {
        const auto byte = in_.number<std::uint8_t>();
        if (byte > 1) fail_to_decode("a bool is neither 0 nor 1");
        return byte == 1;
    }

    template <class T>
    T read_number() {
        const auto raw = in_.number<RawOf<T>>();
        if constexpr (BoundedEnum<T>) {
            if (static_cast<std::uint64_t>(raw) >= static_cast<std::uint64_t>(T::count)) {
                fail_to_decode("an enum is out of range: every value must be below its `count`");
            }
        }
        return from_raw<T>(raw);
    }

    template <class Array>
    void read_array(Array& array) {
        using Element = typename Array::value_type;
        if constexpr (MayTile<Array> && std::tuple_size_v<Array> > 0) {
            if (tiling_of<Element>().loads_as_memory) return copy(in_.bytes(array.size() * sizeof(Element)), array);
        }
        read_elements(array);
    }

    template <class Container>
    void read_elements(Container& container) {
        std::size_t index = 0;
        try {
            for (auto&& element : container) {
                if constexpr (std::same_as<typename Container::value_type, bool>)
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
        allocated_ += std::uint64_t{count} * element_size;
        if (allocated_ > max_allocated) fail_to_decode("the containers would take more than 1 GiB of memory");
        return count;
    }

    void descend() {
        if (++depth_ > max_nesting) fail_to_decode("containers are nested more than 64 deep");
    }

    template <class Container>
    static void copy(ByteView block, Container& to) {
        if (!block.empty()) std::memcpy(static_cast<void*>(to.data()), block.data(), block.size());
    }

    /// An element can be far larger in memory than encoded, as an empty optional is.
    static constexpr std::uint64_t max_allocated = std::uint64_t{4} * max_snapshot_bytes;

    ByteReader in_;
    std::uint64_t allocated_ = 0;
    int depth_ = 0;
};

}  // namespace detail

/// Reads all of `bytes` over `value`, reusing its memory. Throws `DecodeError`, also for whatever a `validate` throws,
/// and `value` is then partly overwritten.
template <class T>
void decode(ByteView bytes, T& value) {
    detail::Decoder decoder{bytes};
    decoder.member("", value);
    decoder.expect_end();
}

template <class T>
[[nodiscard]] T decode(ByteView bytes) {
    T value{};
    decode(bytes, value);
    return value;
}

}  // namespace instep
