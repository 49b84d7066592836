#pragma once

#include <cstddef>
#include <deque>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <instep/sim/detail/aggregate.hpp>
#include <instep/sim/detail/field_walker.hpp>
#include <instep/sim/detail/scratch.hpp>
#include <instep/sim/detail/state_diff.hpp>
#include <instep/sim/detail/tiling.hpp>
#include <instep/sim/detail/value_bytes.hpp>

/// Finds members that `serialize` leaves out, by comparing a game with a copy that was loaded from its snapshot.
namespace instep::detail {

struct UnsavedMember {
    FieldDifference field;
    /// In the game that was played.
    ByteView memory;
};

/// The part of the search that does not depend on the game's types.
class UnsavedNotes {
public:
    /// A member's name, or else an element's index.
    struct PathStep {
        std::string_view name;
        std::size_t index = 0;
        bool is_alternative = false;
    };

    /// A struct whose `serialize` is being called.
    struct OpenStruct {
        ByteView played;
        const std::byte* loaded = nullptr;
        std::size_t first_saved = 0;
        std::size_t saved_bytes = 0;
        /// It saves a temporary, or through a pointer, so which of its bytes are saved is unknown.
        bool saves_indirectly = false;
    };

protected:
    /// Objects are compared after what points at them, so that a chain needs no recursion.
    void add_objects(AnyObject played, AnyObject loaded);
    [[nodiscard]] std::vector<UnsavedMember> finish(UnsavedFinder& finder);

    void within(PathStep step, const auto& visit) {
        path_.push_back(step);
        visit();
        path_.pop_back();
    }

    /// Returns the struct that was open before, for `close`.
    [[nodiscard]] OpenStruct open(ByteView played, const void* loaded);
    void close(const OpenStruct& outer);
    [[nodiscard]] const OpenStruct& current() const { return current_; }

    /// The same member in the loaded struct. Null if it is not inside the struct.
    [[nodiscard]] const void* add_saved(const char* name, ByteView member);
    [[nodiscard]] bool is_saved(ByteView member) const;

    void report(ByteView memory, std::string played, std::string loaded);
    void compare_sizes(ByteView memory, std::size_t played, std::size_t loaded);
    /// Compares the bits of `mask` that lie in no saved member.
    void compare_bytes(ByteView played, ByteView loaded, ByteView mask);

private:
    struct SavedMember {
        const char* name;
        ByteView memory;
    };

    struct ObjectPair {
        AnyObject played;
        const void* loaded;
        std::string path;
    };

    [[nodiscard]] std::string path_text() const;

    std::deque<ObjectPair> objects_;
    std::set<std::pair<const void*, const void*>> seen_;
    /// That of the object which is being compared, and the steps within it.
    std::string object_path_;
    std::vector<PathStep> path_;
    std::vector<SavedMember> saved_;
    OpenStruct current_;
    std::vector<UnsavedMember> found_;
};

class UnsavedFinder : public Archive<UnsavedFinder>, public UnsavedNotes {
public:
    [[nodiscard]] std::vector<UnsavedMember> finish() && { return UnsavedNotes::finish(*this); }

    template <class Element>
    void member(const char* name, const Block<Element>& block) {
        static_cast<void>(add_saved(name, std::as_bytes(std::span<const Element>{block.data(), block.size()})));
    }

    template <class T>
    void member(const char* name, const T& played) {
        if (const void* loaded = add_saved(name, memory_of(played))) {
            within({*name != '\0' ? name : "(a member)"},
                   [&] { compare<true>(played, *static_cast<const T*>(loaded)); });
        }
    }

    /// A type that no snapshot holds may be anything, and its `serialize` may not compile with our archives.
    template <bool IsSaved, class T>
    void compare(const T& played, const T& loaded) {
        if constexpr (std::is_empty_v<T> || is_instance<T, Scratch> || is_instance<T, External>) {
            return;
        } else if constexpr (is_pointer(saved_shape<T, IsSaved>)) {
            // A weak pointer's object is compared where it is owned.
            if constexpr (shape_of<T> != Shape::weak_pointer) {
                if (played && loaded)
                    add_objects(whole_object<PointeeOf<T>>(*played), whole_object<PointeeOf<T>>(*loaded));
            }
        } else if constexpr (saved_shape<T, IsSaved> == Shape::structure || saved_shape<T, IsSaved> == Shape::record) {
            const OpenStruct outer = open(memory_of(played), std::addressof(loaded));
            walk_members(played);
            // A `save` may turn any member into something else.
            const bool is_unknown = shape_of<T> == Shape::record && current().saves_indirectly;
            if (current().saved_bytes != sizeof(T) && !is_unknown) compare_members<true>(played, loaded);
            close(outer);
        } else if constexpr (is_instance<T, std::optional>) {
            if (played && loaded) return compare<IsSaved>(*played, *loaded);
            compare_leaves(played, played.has_value(), loaded.has_value(),
                           [](bool is_set) { return is_set ? "a value" : "empty"; });
        } else if constexpr (is_instance<T, std::variant>) {
            compare_variants<IsSaved>(played, loaded);
        } else if constexpr (is_instance<T, std::pair> || is_instance<T, std::tuple>) {
            compare_tuples<IsSaved>(played, loaded, std::make_index_sequence<std::tuple_size_v<T>>{});
        } else if constexpr (is_list<T, IsSaved>()) {
            compare_lists<IsSaved>(played, loaded);
        } else if constexpr (!IsSaved) {
            compare_unsaved(played, loaded);
        }
    }

private:
    template <class T, bool IsSaved>
    static constexpr Shape saved_shape = [] {
        if constexpr (IsSaved)
            return shape_of<T>;
        else
            return Shape::refused;
    }();

    template <class T, bool IsSaved>
    static constexpr bool is_list() {
        constexpr bool owns_elements =
            IsSaved || std::is_array_v<T> || is_std_array<T> || requires { typename T::allocator_type; };
        return requires { requires std::forward_iterator<IteratorOf<const T>>; } && owns_elements &&
               saved_shape<T, IsSaved> != Shape::stand_in && !requires { typename T::hasher; } &&
               !std::same_as<T, std::string>;
    }

    template <class T>
    void compare_unsaved(const T& played, const T& loaded) {
        if constexpr (std::same_as<T, bool>) {
            compare_leaves(played, played, loaded, [](bool value) { return value ? "true" : "false"; });
        } else if constexpr (FixedPoint<T>) {
            compare_leaves(played, played, loaded, [](T value) { return to_string(value); });
        } else if constexpr (std::is_floating_point_v<T>) {
            if (played != played && loaded != loaded) return;  // NOLINT(misc-redundant-expression): both are NaN
            compare_leaves(played, played, loaded, [](T value) { return std::to_string(value); });
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            compare_leaves(played, played, loaded,
                           [](T value) { return std::to_string(static_cast<std::int64_t>(value)); });
        } else if constexpr (std::same_as<T, std::string>) {
            compare_leaves(played, played, loaded, [](const T& text) { return '"' + text.substr(0, 32) + '"'; });
        } else if constexpr (std::is_pointer_v<T> ||
                             (requires { typename T::element_type; } && requires { played == nullptr; })) {
            compare_leaves(played, played, loaded,
                           [](const T& pointer) { return pointer == nullptr ? "null" : "an address"; });
        } else if constexpr ((
                                 requires { typename T::hasher; } || requires { typename T::container_type; }) &&
                             requires { played.size(); }) {
            compare_sizes(memory_of(played), played.size(), loaded.size());
        } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
            compare_members<false>(played, loaded);
        }
    }

    template <class Value>
    void compare_leaves(const auto& member, const Value& played, const Value& loaded, const auto& text) {
        if (played != loaded) report(memory_of(member), text(played), text(loaded));
    }

    template <bool IsSaved, class T>
    void compare_members(const T& played, const T& loaded) {
        if constexpr (Bindable<T>) {
            const std::string* name = member_names<T>().data();
            const auto compare_one = [&]<class Member>(const Member& left, const Member& right) {
                if (!is_saved(memory_of(left)))
                    within({name->empty() ? "(a member)" : name->c_str()}, [&] { compare<false>(left, right); });
                ++name;
            };
            with_members(played, [&](const auto&... lefts) {
                with_members(loaded, [&](const auto&... rights) { (compare_one(lefts, rights), ...); });
            });
        } else if constexpr (std::is_default_constructible_v<T>) {
            if (!current().saves_indirectly)
                compare_bytes(memory_of(played), memory_of(loaded), value_bytes<T, IsSaved>());
        }
    }

    template <bool IsSaved, class T>
    void compare_variants(const T& played, const T& loaded) {
        compare_leaves(played, played.index(), loaded.index(),
                       [](std::size_t index) { return '<' + std::to_string(index) + '>'; });
        if (played.index() != loaded.index()) return;
        const auto compare_held = [&]<class Held>(const Held& held) {
            const std::byte* other = memory_of(loaded).data() + (memory_of(held).data() - memory_of(played).data());
            compare<IsSaved>(held, *reinterpret_cast<const Held*>(other));
        };
        within({.index = played.index(), .is_alternative = true}, [&] { std::visit(compare_held, played); });
    }

    template <bool IsSaved, class T, std::size_t... Index>
    void compare_tuples(const T& played, const T& loaded, std::index_sequence<Index...> /*elements*/) {
        (within({.index = Index}, [&] { compare<IsSaved>(std::get<Index>(played), std::get<Index>(loaded)); }), ...);
    }

    template <bool IsSaved, class T>
    void compare_lists(const T& played, const T& loaded) {
        using Element = ElementOf<const T>;
        if constexpr (IsSaved) {
            if constexpr (MayTile<T>) {
                if (tiling_of<Element>().saves_as_memory) return;
            }
        }
        const auto size = static_cast<std::size_t>(std::ranges::distance(played));
        const auto loaded_size = static_cast<std::size_t>(std::ranges::distance(loaded));
        if (size != loaded_size) return compare_sizes(memory_of(played), size, loaded_size);
        auto other = std::ranges::begin(loaded);
        for (std::size_t index = 0; const auto& element : played) {
            within({.index = index++}, [&] { compare<IsSaved, Element>(element, *other); });
            ++other;
        }
    }
};

template <class G>
[[nodiscard]] std::vector<UnsavedMember> find_unsaved(const G& played, const G& loaded) {
    UnsavedFinder finder;
    finder.compare<true>(played, loaded);
    return std::move(finder).finish();
}

}  // namespace instep::detail
