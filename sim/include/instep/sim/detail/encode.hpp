#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <variant>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/shape.hpp>
#include <instep/sim/detail/tiling.hpp>

namespace instep {

/// `by_field` gives the same bytes more slowly, unless a `serialize` branches. Comparing the two finds that fault.
enum class Copying : std::uint8_t { in_blocks, by_field };

namespace detail {

template <Copying Mode>
class Encoder : public Archive<Encoder<Mode>> {
public:
    explicit Encoder(Bytes& buffer) : out_{buffer} {}

    template <class T>
    void member(const char* /*name*/, const T& value) {
        write(value);
    }

    template <class T>
    void write(const T& value) {
        constexpr Shape shape = shape_of<T>;
        if constexpr (shape == Shape::boolean) {
            out_.number(static_cast<std::uint8_t>(value));
        } else if constexpr (shape == Shape::number) {
            out_.number(to_raw(value));
        } else if constexpr (shape == Shape::flags) {
            write(value.bits);
        } else if constexpr (shape == Shape::array) {
            write_elements(value);
        } else if constexpr (shape == Shape::string || shape == Shape::sequence || shape == Shape::set ||
                             shape == Shape::map) {
            out_.number(static_cast<std::uint32_t>(value.size()));
            write_elements(value);
        } else if constexpr (shape == Shape::optional) {
            write(value.has_value());
            if (value) write(*value);
        } else if constexpr (shape == Shape::variant) {
            static_assert(std::variant_size_v<T> <= 256, "Instep: a variant may have at most 256 alternatives.");
            out_.number(static_cast<std::uint8_t>(value.index()));
            std::visit([&](const auto& alternative) { this->write(alternative); }, value);
        } else if constexpr (shape == Shape::tuple) {
            std::apply([&](const auto&... elements) { (this->write(elements), ...); }, value);
        } else if constexpr (shape == Shape::structure) {
            this->walk_members(value);
        }
    }

private:
    template <class Container>
    void write_elements(const Container& container) {
        using Element = typename Container::value_type;
        if constexpr (Mode == Copying::in_blocks && MayTile<Container>) {
            if (tiling_of<Element>().saves_as_memory) return out_.bytes(std::as_bytes(std::span{container}));
        }
        for (const auto& element : container) write<Element>(element);
    }

    ByteWriter out_;
};

}  // namespace detail

/// Replaces the contents of `buffer` with the bytes of `value`, which are the same on every platform.
template <Copying Mode = Copying::in_blocks, class T>
void encode(const T& value, Bytes& buffer) {
    detail::Encoder<Mode>{buffer}.write(value);
}

template <class T>
[[nodiscard]] Bytes encode(const T& value) {
    Bytes buffer;
    encode(value, buffer);
    return buffer;
}

}  // namespace instep
