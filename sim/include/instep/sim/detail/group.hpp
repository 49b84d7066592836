#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <instep/sim/detail/broad_phase.hpp>
#include <instep/sim/detail/id_list.hpp>
#include <instep/sim/detail/object.hpp>
#include <instep/sim/detail/scratch.hpp>
#include <instep/sim/error.hpp>

namespace instep::detail {

/// The objects of one type, side by side in order of id, so that they copy and snapshot as one block.
/// New ones wait in a second list, whose places follow on from the first's, so spawning moves no object in play.
template <Object T>
class Group {
public:
    [[nodiscard]] std::span<T> objects() { return objects_; }
    [[nodiscard]] std::span<const T> objects() const { return objects_; }
    [[nodiscard]] std::span<const T> spawned() const { return spawned_; }
    [[nodiscard]] IdList& ids() { return ids_; }
    [[nodiscard]] const IdList& ids() const { return ids_; }

    Id<T> spawn(T object) {
        spawned_.push_back(std::move(object));
        return {ids_.add()};
    }

    [[nodiscard]] const T* find(Id<T> id) const {
        const auto place = ids_.find(id.value);
        if (!place) return nullptr;
        return *place < objects_.size() ? &objects_[*place] : &spawned_[*place - objects_.size()];
    }

    [[nodiscard]] std::size_t place_of(const T& object) const {
        if (holds(objects_, object)) return static_cast<std::size_t>(&object - objects_.data());
        if (holds(spawned_, object)) return objects_.size() + static_cast<std::size_t>(&object - spawned_.data());
        throw Error{std::string{"this is not one of the world's "} + T::group + ": pass a reference, not a copy"};
    }

    /// Lets the spawned objects in and the removed ones out. `gaps` then tells where those were.
    void settle() {
        scratch_->gaps.clear();
        if (!spawned_.empty()) {
            std::move(spawned_.begin(), spawned_.end(), std::back_inserter(objects_));
            spawned_.clear();
        }
        if (ids_.has_removed()) {
            ids_.erase_removed(scratch_->gaps);
            erase_at(objects_, gaps());
        }
    }

    [[nodiscard]] Places gaps() { return scratch_->gaps; }

    void begin_tick() {
        scratch_->has_bounds = false;
        if constexpr (FastObject<T>) {
            scratch_->starts.resize(objects_.size());
            std::ranges::transform(objects_, scratch_->starts.begin(), &T::position);
        }
    }

    template <class Context>
    void update([[maybe_unused]] Context& context) {
        // Asking for the member by name as well makes a wrong signature a compile error, not a call that never comes.
        if constexpr (requires { &T::update; } || requires(T& object) { object.update(context); }) {
            const std::span<T> in_play = objects_;
            for (std::size_t place = 0; place < in_play.size(); ++place) {
                if (!ids_.is_removed(place)) in_play[place].update(context);
            }
        }
    }

    /// Where this tick's path began. An object that is not fast counts as having stood where it is now.
    [[nodiscard]] Vec2 start_of(std::size_t place) {
        return FastObject<T> ? scratch_->starts[place] : objects_[place].position;
    }

    /// Made once a tick, for the first rule that asks.
    [[nodiscard]] BroadPhase& bounds() {
        if (!std::exchange(scratch_->has_bounds, true)) {
            scratch_->bounds.fill(objects_.size(), [this](std::size_t place) { return bounds_of_path(place); });
        }
        return scratch_->bounds;
    }

    void validate() const {
        ids_.validate();
        if (ids_.size() != objects_.size() + spawned_.size()) {
            throw DecodeError{std::string{"the "} + T::group + " and their ids differ in number"};
        }
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp("objects", objects_), cereal::make_nvp("spawned", spawned_));
        ids_.serialize(archive);
    }

private:
    struct Work {
        std::vector<std::uint32_t> gaps;
        std::vector<Vec2> starts;
        BroadPhase bounds;
        bool has_bounds = false;
    };

    static bool holds(const std::vector<T>& list, const T& object) {
        return std::less_equal<>{}(list.data(), &object) && std::less<>{}(&object, list.data() + list.size());
    }

    Bounds bounds_of_path(std::size_t place) {
        const T& object = objects_[place];
        const Bounds now = Bounds::of<outline_of<T>()>(object.position, object.scale);
        if constexpr (FastObject<T>)
            return now.joined_with(Bounds::of<outline_of<T>()>(start_of(place), object.scale));
        else
            return now;
    }

    std::vector<T> objects_;
    std::vector<T> spawned_;
    IdList ids_;
    Scratch<Work> scratch_;
};

}  // namespace instep::detail
