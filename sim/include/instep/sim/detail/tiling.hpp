#pragma once

#include <bit>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>

#include <instep/sim/detail/archive.hpp>
#include <instep/sim/detail/audit.hpp>

namespace instep::detail {

struct Tiling {
    /// The fields cover the value's memory in order with no gap, so that its memory is its encoding.
    bool saves_as_memory = false;
    /// Also, every bit pattern is a valid value.
    bool loads_as_memory = false;
};

/// Walks one value and compares each field's address with the end of the field before.
class TilingProbe : public Archive<TilingProbe> {
public:
    template <class T>
    [[nodiscard]] static Tiling of() {
        const auto sample = std::make_unique<std::array<T, 1>>();
        TilingProbe probe{address_of(*sample)};
        probe.member("", sample->front());
        const bool tiles = probe.in_order_ && probe.next_ == address_of(*sample) + sizeof(T);
        return {.saves_as_memory = tiles, .loads_as_memory = tiles && !probe.needs_checks_};
    }

    template <class T>
    void member(const char* /*name*/, const T& value) {
        constexpr Shape shape = shape_of<T>;
        if constexpr (shape == Shape::boolean || shape == Shape::flags || BoundedEnum<T> || has_validate<T>()) {
            needs_checks_ = true;
        }
        if constexpr (shape == Shape::boolean || shape == Shape::number || shape == Shape::flags) {
            in_order_ = in_order_ && address_of(value) == next_;
            next_ = address_of(value) + sizeof(T);
        } else if constexpr (shape == Shape::array) {
            for (const auto& element : value) member("", element);
        } else if constexpr (shape == Shape::structure) {
            in_order_ = in_order_ && !asks_direction<T>;
            if (in_order_) walk_members(value);
        } else {
            in_order_ = false;
        }
    }

private:
    explicit TilingProbe(const std::byte* start) : next_{start} {}

    template <class T>
    static const std::byte* address_of(const T& value) {
        return reinterpret_cast<const std::byte*>(std::addressof(value));
    }

    const std::byte* next_;
    bool in_order_ = true;
    bool needs_checks_ = false;
};

/// A container whose elements might be copied in one block.
template <class T>
concept MayTile = std::endian::native == std::endian::little && std::contiguous_iterator<IteratorOf<T>> &&
                  std::is_trivially_copyable_v<ElementOf<T>> && std::is_default_constructible_v<ElementOf<T>>;

template <class T>
[[nodiscard]] Tiling tiling_of() {
    if constexpr (shape_of<T> == Shape::number) {
        return {.saves_as_memory = true, .loads_as_memory = !BoundedEnum<T>};
    } else {
        static const Tiling tiling = TilingProbe::of<T>();
        return tiling;
    }
}

}  // namespace instep::detail
