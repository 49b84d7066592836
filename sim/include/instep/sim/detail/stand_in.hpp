#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/cereal_forms.hpp>

namespace instep::detail {

/// For a type that is saved as another value. `get` gives that value, and `set` takes one that was loaded.
template <class T>
struct StandIn;

template <class T>
concept HasStandIn = requires { &StandIn<T>::get; };

template <class T>
using StandInOf = std::remove_cvref_t<decltype(StandIn<T>::get(std::declval<const T&>()))>;

/// Standard libraries give minutes and hours different widths.
template <class Count, class Period>
struct StandIn<std::chrono::duration<Count, Period>> {
    using Duration = std::chrono::duration<Count, Period>;
    using Saved = std::conditional_t<std::is_integral_v<Count>, std::int64_t, Count>;

    static Saved get(Duration value) { return static_cast<Saved>(value.count()); }
    static void set(Duration& value, Saved count) { value = Duration{static_cast<Count>(count)}; }
};

template <class Clock, class Duration>
struct StandIn<std::chrono::time_point<Clock, Duration>> {
    using Time = std::chrono::time_point<Clock, Duration>;

    static Duration get(Time value) { return value.time_since_epoch(); }
    static void set(Time& value, Duration since_epoch) { value = Time{since_epoch}; }
};

template <std::size_t Size>
struct StandIn<std::bitset<Size>> {
    using Saved = std::array<std::uint8_t, (Size + 7) / 8>;

    static Saved get(const std::bitset<Size>& bits) {
        Saved bytes{};
        for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
            if constexpr (Size <= 64) {
                bytes[byte] = static_cast<std::uint8_t>(bits.to_ullong() >> (8 * byte));
            } else {
                unsigned eight = 0;
                for (unsigned bit = 0; bit < 8; ++bit)
                    eight |= unsigned{8 * byte + bit < Size && bits[8 * byte + bit]} << bit;
                bytes[byte] = static_cast<std::uint8_t>(eight);
            }
        }
        return bytes;
    }

    static void set(std::bitset<Size>& bits, const Saved& bytes) {
        if (Size % 8 != 0 && bytes.back() >> (Size % 8) != 0) fail_to_decode("a bitset has a bit beyond its size");
        for (std::size_t bit = 0; bit < Size; ++bit) bits[bit] = (bytes[bit / 8] >> (bit % 8) & 1) != 0;
    }
};

/// Two of these are either the same or in a definite order.
template <class T>
inline constexpr bool is_totally_ordered = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, std::string>;
template <class First, class Second>
inline constexpr bool is_totally_ordered<std::pair<First, Second>> =
    is_totally_ordered<First> && is_totally_ordered<Second>;
template <class... Elements>
inline constexpr bool is_totally_ordered<std::tuple<Elements...>> = (is_totally_ordered<Elements> && ...);

template <class T, class Compare = typename T::value_compare, class Element = typename T::value_type>
concept HasNoTies = is_totally_ordered<Element> &&
                    (std::same_as<Compare, std::less<Element>> || std::same_as<Compare, std::greater<Element>> ||
                     std::same_as<Compare, std::less<>> || std::same_as<Compare, std::greater<>>);

template <class T>
concept ContainerAdaptor = requires(T& adaptor) {
    typename T::container_type;
    adaptor.pop();
    requires std::uses_allocator_v<T, typename T::container_type::allocator_type>;
};

/// A stack, a queue or a priority queue.
template <ContainerAdaptor T>
struct StandIn<T> {
    using Container = typename T::container_type;

    struct Opened : T {
        static auto& container(auto& adaptor) { return adaptor.*&Opened::c; }
        static const auto& comparator(const T& adaptor) { return adaptor.*&Opened::comp; }
    };

    /// Standard libraries arrange equal elements of a heap differently. Where those cannot be told apart, sorting hides
    /// that. Elsewhere the arrangement decides which comes out first, so it is kept.
    static decltype(auto) get(const T& adaptor) {
        if constexpr (requires { requires HasNoTies<T>; }) {
            Container sorted = Opened::container(adaptor);
            std::sort(sorted.rbegin(), sorted.rend(), Opened::comparator(adaptor));
            return sorted;
        } else {
            return Opened::container(adaptor);
        }
    }

    static void set(T& adaptor, Container container) {
        if constexpr (requires { typename T::value_compare; }) {
            if (!std::is_heap(container.begin(), container.end(), Opened::comparator(adaptor)))
                fail_to_decode("a priority queue is out of order");
        }
        Opened::container(adaptor) = std::move(container);
    }
};

template <class T>
concept HasMinimalForm = std::is_class_v<T> && !ContainerAdaptor<T> &&
                         (form_of<T> == Form::member_minimal || form_of<T> == Form::free_minimal);

template <HasMinimalForm T>
struct StandIn<T> {
    static constexpr bool is_member = form_of<T> == Form::member_minimal;

    static auto get(const T& value) {
        const AnyWriter archive{};
        return call_with_version<std::conditional_t<is_member, MemberSaveMinimal, FreeSaveMinimal>, T>(archive, value);
    }

    static void set(T& value, const auto& saved) {
        const AnyReader archive{};
        call_with_version<std::conditional_t<is_member, MemberLoadMinimal, FreeLoadMinimal>, T>(archive, value, saved);
    }
};

}  // namespace instep::detail
