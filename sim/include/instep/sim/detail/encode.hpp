#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <variant>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/describe.hpp>
#include <instep/sim/detail/shared_objects.hpp>
#include <instep/sim/detail/tiling.hpp>

namespace instep {

namespace detail {

/// What the bytes are for. Only an `External` is saved differently for each.
enum class Purpose : std::uint8_t {
    snapshot,
    /// The same bytes more slowly, unless a `serialize` branches. Comparing the two finds that fault.
    snapshot_by_field,
    /// An engine's checksum alone.
    hash,
    /// An engine's bytes alone.
    copy,
    /// Nothing of an engine: only the pointers are of interest.
    links
};

class Encoder : public Archive<Encoder> {
public:
    /// Keeps the first `keep` bytes of `buffer`.
    Encoder(Bytes& buffer, Purpose purpose, SharedObjects& shared, std::size_t keep = 0)
        : out_{buffer, keep}, purpose_{purpose}, shared_{shared} {}

    template <class T>
    void member(const char* /*name*/, const T& value) {
        write(value);
    }

    template <class T, Shape Of = shape_of<T>>
    void write(const T& value) {
        if constexpr (Of == Shape::boolean) {
            out_.number(static_cast<std::uint8_t>(value));
        } else if constexpr (Of == Shape::number) {
            out_.number(to_raw(value));
        } else if constexpr (Of == Shape::flags) {
            write(value.bits);
        } else if constexpr (Of == Shape::array) {
            write_elements(value);
        } else if constexpr (Of == Shape::string || Of == Shape::sequence || Of == Shape::block || Of == Shape::set ||
                             Of == Shape::map) {
            out_.number(static_cast<std::uint32_t>(value.size()));
            write_elements(value);
        } else if constexpr (Of == Shape::optional) {
            write(value.has_value());
            if (value) write(*value);
        } else if constexpr (Of == Shape::variant) {
            static_assert(std::variant_size_v<T> <= 256, "Instep: a variant may have at most 256 alternatives.");
            out_.number(static_cast<std::uint8_t>(value.index()));
            std::visit([&](const auto& alternative) { this->write(alternative); }, value);
        } else if constexpr (Of == Shape::tuple) {
            std::apply([&](const auto&... elements) { (this->write(elements), ...); }, value);
        } else if constexpr (Of == Shape::stand_in) {
            write(StandIn<T>::get(value));
        } else if constexpr (Of == Shape::structure) {
            walk_members(value);
        } else if constexpr (Of == Shape::record) {
            write_record(value);
        } else if constexpr (Of == Shape::unique_pointer) {
            value ? write_object(whole_object<PointeeOf<T>>(*value)) : out_.number(std::uint32_t{0});
        } else if constexpr (Of == Shape::shared_pointer) {
            out_.number(value ? shared_.add(value, true) : 0);
        } else if constexpr (Of == Shape::weak_pointer) {
            const auto locked = value.lock();
            out_.number(locked ? shared_.add(locked, false) : 0);
        } else if constexpr (Of == Shape::engine) {
            write_engine(value);
        }
    }

    /// After the root.
    static void add_object_table(Bytes& buffer, Purpose purpose, SharedObjects& shared);

private:
    struct ItemWriter : Archive<ItemWriter> {
        explicit ItemWriter(Encoder& to) : encoder{to} {}

        template <class T>
        void member(std::string_view name, const T& value) {
            static const std::uint32_t tag = item_type<T>().tag;
            name = name.substr(0, 255);
            encoder.out_.number(static_cast<std::uint8_t>(name.size()));
            encoder.out_.bytes(std::as_bytes(std::span{name}));
            encoder.out_.number(tag);
            encoder.write<T, item_shape_of<T>>(value);
            ++count;
        }

        Encoder& encoder;
        std::uint32_t count = 0;
    };

    template <class Container>
    void write_elements(const Container& container) {
        using Element = ElementOf<Container>;
        if constexpr (MayTile<Container>) {
            if (purpose_ != Purpose::snapshot_by_field && tiling_of<Element>().saves_as_memory)
                return out_.bytes(std::as_bytes(std::span{std::data(container), std::size(container)}));
        }
        for (const auto& element : container) write<Element>(element);
    }

    template <class T>
    void write_record(const T& value) {
        const std::size_t place = out_.size();
        out_.number(std::uint32_t{0});
        ItemWriter items{*this};
        items.walk_members(value);
        out_.replace(place, items.count);
    }

    void write_object(AnyObject object);
    void write_object_table();

    template <class T>
    void write_engine(const T& engine) {
        const bool is_whole = purpose_ == Purpose::snapshot || purpose_ == Purpose::snapshot_by_field;
        const ByteView bytes = is_whole || purpose_ == Purpose::copy ? engine.slot_.bytes() : ByteView{};
        out_.number(is_whole || purpose_ == Purpose::hash ? engine.slot_.checksum() : 0);
        out_.number(static_cast<std::uint32_t>(bytes.size()));
        out_.bytes(bytes);
        write(is_whole ? engine.view() : std::nullopt);
    }

    ByteWriter out_;
    Purpose purpose_;
    SharedObjects& shared_;
};

template <class T>
void encode_with(const T& value, Bytes& buffer, Purpose purpose, SharedObjects& shared) {
    Encoder{buffer, purpose, shared}.write(value);
    if (!shared.entries().empty()) Encoder::add_object_table(buffer, purpose, shared);
}

template <class T>
void encode_for(Purpose purpose, const T& value, Bytes& buffer) {
    SharedObjects shared;
    encode_with(value, buffer, purpose, shared);
}

}  // namespace detail

/// Replaces the contents of `buffer` with the bytes of `value`, which are the same on every platform.
template <class T>
void encode(const T& value, Bytes& buffer) {
    detail::require_storable<T>();
    detail::encode_for(detail::Purpose::snapshot, value, buffer);
}

template <class T>
[[nodiscard]] Bytes encode(const T& value) {
    Bytes buffer;
    encode(value, buffer);
    return buffer;
}

}  // namespace instep
