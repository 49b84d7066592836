#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <tuple>
#include <variant>
#include <vector>

#include <instep/sim/detail/archive.hpp>
#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/family.hpp>

namespace instep::detail {

template <class T>
[[nodiscard]] ByteView memory_of(const T& value) {
    return {reinterpret_cast<const std::byte*>(std::addressof(value)),
            sizeof(T)};  // NOLINT(bugprone-sizeof-expression)
}

/// One saved value of a running game.
struct LiveField {
    /// Which part it is at each level, counted as in its snapshot: a map has each key, and then its value.
    std::span<const std::uint32_t> steps;
    ByteView memory;
    /// Takes `memory.data()`, and gives a vector or a string room to grow without moving. Null for anything else.
    void (*reserve)(const void* container) = nullptr;
};

/// Returns whether to visit the field's parts too.
using FieldVisitor = std::function<bool(const LiveField&)>;

class FieldWalker : public Archive<FieldWalker> {
public:
    explicit FieldWalker(const FieldVisitor& visit) : visit_{visit} {}

    template <class T>
    void member(const char* /*name*/, const T& value) {
        walk(value);
        ++steps_.back();
    }

    template <class T>
    void walk(const T& value) {
        LiveField field{steps_, memory_of(value)};
        if constexpr (requires(T& list) { list.reserve(list.capacity() + 1); }) {
            field.reserve = [](const void* container) {
                auto& list = *const_cast<T*>(static_cast<const T*>(container));
                list.reserve(2 * list.size() + 64);
            };
        }
        if (!visit_(field)) return;

        constexpr Shape shape = shape_of<T>;
        const auto next = [this](const auto& part) { this->member("", part); };
        steps_.push_back(0);
        if constexpr (shape == Shape::structure || shape == Shape::record) {
            walk_members(value);
        } else if constexpr (shape == Shape::array || shape == Shape::sequence || shape == Shape::block ||
                             shape == Shape::set) {
            for (const ElementOf<T>& element : value) next(element);
        } else if constexpr (shape == Shape::weak_pointer) {
            if (const auto object = value.lock()) walk_object(whole_object<PointeeOf<T>>(*object));
        } else if constexpr (is_pointer(shape)) {
            if (value) walk_object(whole_object<PointeeOf<T>>(*value));
        } else if constexpr (shape == Shape::map) {
            for (const auto& entry : value) (next(entry.first), next(entry.second));
        } else if constexpr (shape == Shape::optional) {
            if (value) next(*value);
        } else if constexpr (shape == Shape::variant) {
            std::visit(next, value);
        } else if constexpr (shape == Shape::tuple) {
            std::apply([&](const auto&... elements) { (next(elements), ...); }, value);
        }
        steps_.pop_back();
    }

private:
    /// Once each, and only so deep.
    void walk_object(AnyObject object) {
        constexpr std::size_t max_steps = 512;
        if (steps_.size() < max_steps && seen_.emplace(object.address, &object.member->type).second)
            object.member->type.walk_fields(*this, object.address);
    }

    const FieldVisitor& visit_;
    std::vector<std::uint32_t> steps_;
    std::set<std::pair<const void*, const void*>> seen_;
};

}  // namespace instep::detail
