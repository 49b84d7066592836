#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <instep/sim/detail/contacts.hpp>
#include <instep/sim/detail/group.hpp>
#include <instep/sim/detail/object.hpp>

namespace instep {

inline constexpr std::size_t max_groups = 32;

/// The types of object in a world, in the order in which they update and draw. Each type is one group.
template <class... T>
struct Groups;

/// A rule of a world: each `A` is told when it touches a `B`, by `a.touch(b, touch, context)`. If `A` is `B`, the
/// older object of each pair is told.
template <class A, class B>
struct Collide;

template <class Groups, class... Rules>
class World;

/// Objects, their updates and their collisions, as one member of a game's state:
///
///     World<Groups<Ship, Rock, Bullet>, Collide<Bullet, Rock>, Collide<Ship, Rock>> world;
///
/// `spawn` and `remove` are safe at any time, because they take effect only as `update` begins or ends. References to
/// objects last until then; keep an `Id` for longer.
template <class... T, class... A, class... B>
class World<Groups<T...>, Collide<A, B>...> {
    static_assert(sizeof...(T) <= max_groups, "Instep: a world has at most 32 groups.");
    static_assert((Object<T> && ...),
                  "Instep: an object needs `static constexpr const char* group`, `Vec2 position` and `Vec2 scale`, "
                  "and must be default-constructible and copyable.");

public:
    /// The object is in `all` and first updated once it has taken effect. `find` finds it at once, but that pointer
    /// lasts only until the next `spawn` of its type.
    template <class U>
    Id<U> spawn(U object) {
        return group<U>().spawn(std::move(object));
    }

    /// From now on the object gets no `update`, `enter` or `stay`, and `find` does not find it. Removing it again does
    /// nothing. This, `id_of` and `is_removed` throw `Error` for a copy of an object.
    template <class U>
    void remove(const U& object) {
        remove_at<U>(group<U>().place_of(object));
    }

    template <class U>
    void remove_all() {
        for (std::size_t place = group<U>().ids().size(); place > 0; --place) remove_at<U>(place - 1);
    }

    /// In order of id. Until a removal takes effect, the object is still among them.
    template <class U>
    [[nodiscard]] std::span<U> all() {
        return group<U>().objects();
    }

    template <class U>
    [[nodiscard]] std::span<const U> all() const {
        return group<U>().objects();
    }

    /// Those whose `spawn` has yet to take effect. A game's `validate` should look at them too.
    template <class U>
    [[nodiscard]] std::span<const U> spawned() const {
        return group<U>().spawned();
    }

    /// Null if the object has been removed. Takes logarithmic time.
    template <class U>
    [[nodiscard]] const U* find(Id<U> id) const {
        return group<U>().find(id);
    }

    template <class U>
    [[nodiscard]] U* find(Id<U> id) {
        return const_cast<U*>(group<U>().find(id));
    }

    template <class U>
    [[nodiscard]] Id<U> id_of(const U& object) const {
        return {group<U>().ids().at(group<U>().place_of(object))};
    }

    template <class U>
    [[nodiscard]] bool is_removed(const U& object) const {
        return group<U>().ids().is_removed(group<U>().place_of(object));
    }

    /// False for an id that `spawn` has yet to return, which only a damaged snapshot can hold: ask in `validate`.
    template <class U>
    [[nodiscard]] bool was_issued(Id<U> id) const {
        return group<U>().ids().was_issued(id.value);
    }

    /// The number of objects in `all` the groups.
    [[nodiscard]] std::size_t size() const { return (all<T>().size() + ...); }

    /// Calls `visit(object)` in drawing order: by group, and then by id.
    template <class Visit>
    void for_each(Visit&& visit) const {
        const auto visit_group = [&](auto objects) {
            for (const auto& object : objects) visit(object);
        };
        (visit_group(all<T>()), ...);
    }

    /// One tick. Every object updates, by group and then by id. Then fast objects `enter` what they met, earliest
    /// first. Then all other touches are reported, by rule and then by the two ids. `context` goes to each call.
    template <class Context>
    void update(Context& context) {
        settle(context);
        (group<T>().begin_tick(), ...);
        (group<T>().update(context), ...);
        collide(context);
        settle(context);
    }

    void validate() const { (contacts<A, B>().validate(group<A>(), group<B>()), ...); }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp(T::group, group<T>())...);
        (std::get<detail::Contacts<A, B>>(contacts_).serialize(archive), ...);
    }

private:
    template <class U>
    detail::Group<U>& group() {
        return std::get<detail::Group<U>>(groups_);
    }

    template <class U>
    [[nodiscard]] const detail::Group<U>& group() const {
        return std::get<detail::Group<U>>(groups_);
    }

    template <class U, class V>
    [[nodiscard]] const detail::Contacts<U, V>& contacts() const {
        return std::get<detail::Contacts<U, V>>(contacts_);
    }

    /// Calls `act(contacts, first group, second group, index)` for each rule in turn.
    template <class Act>
    void for_each_rule([[maybe_unused]] Act act) {
        [[maybe_unused]] std::uint32_t index = 0;
        (act(std::get<detail::Contacts<A, B>>(contacts_), group<A>(), group<B>(), index++), ...);
    }

    template <class U>
    void remove_at(std::size_t place) {
        if (group<U>().ids().remove(place)) scratch_->has_new_removals = true;
    }

    template <class Context>
    void collide(Context& context) {
        std::vector<detail::Impact>& impacts = scratch_->impacts;
        impacts.clear();
        for_each_rule([&](auto& rule, auto& as, auto& bs, std::uint32_t index) { rule.find(as, bs, index, impacts); });

        std::sort(impacts.begin(), impacts.end());
        for (const detail::Impact& impact : impacts) {
            for_each_rule([&](auto& rule, auto& as, auto& bs, std::uint32_t index) {
                if (index == impact.rule) rule.report(as, bs, impact, context);
            });
        }
        for_each_rule([&](auto& rule, auto& as, auto& bs, std::uint32_t) { rule.report(as, bs, context); });
    }

    template <class Context>
    void settle(Context& context) {
        do {  // An `exit` may remove more objects.
            scratch_->has_new_removals = false;
            for_each_rule(
                [&](auto& rule, auto& as, auto& bs, std::uint32_t) { rule.part_from_removed(as, bs, context); });
        } while (scratch_->has_new_removals);
        (group<T>().settle(), ...);
        for_each_rule([](auto& rule, auto& as, auto& bs, std::uint32_t) { rule.follow(as, bs); });
    }

    struct Work {
        std::vector<detail::Impact> impacts;
        bool has_new_removals = false;
    };

    std::tuple<detail::Group<T>...> groups_;
    std::tuple<detail::Contacts<A, B>...> contacts_;
    Scratch<Work> scratch_;
};

}  // namespace instep
