#pragma once

#include <optional>
#include <utility>
#include <variant>

#include <cereal/cereal.hpp>

namespace instep {

/// The scene that a game is in, as part of its state: a change of scene is snapshotted, predicted and rolled back like
/// any other. It starts in a default-constructed scene of the first type.
///
/// A scene is a struct with `serialize` and `update(context)`, and optionally `enter(context)` and `exit(context)`.
/// The context is whatever the game passes to `update`.
template <class... Scene>
class Scenes {
public:
    using Variant = std::variant<Scene...>;

    /// Updates the current scene. A change asked for earlier happens first, and one asked for meanwhile happens after.
    template <class Context>
    void update(Context& context) {
        if (!std::exchange(entered_, true)) {
            if (next_) current_ = *std::exchange(next_, std::nullopt);
            enter(context);
        }
        apply_change(context);
        std::visit([&](auto& scene) { scene.update(context); }, current_);
        apply_change(context);
    }

    /// The current scene lives on until `update` makes the change, so it may call this itself. The last call wins.
    /// Before the first `update`, it chooses the scene to start in.
    void change_to(Variant next) { next_ = std::move(next); }

    /// For `std::visit`.
    [[nodiscard]] const Variant& current() const { return current_; }

    template <class S>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<S>(current_);
    }

    /// The current scene if it is an `S`, and otherwise null.
    template <class S>
    [[nodiscard]] const S* get() const {
        return std::get_if<S>(&current_);
    }

    template <class S>
    [[nodiscard]] S* get() {
        return std::get_if<S>(&current_);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(cereal::make_nvp("current", current_), cereal::make_nvp("next", next_),
                cereal::make_nvp("entered", entered_));
    }

private:
    // Asking for the member by name as well makes a wrong signature a compile error, not a call that never comes.
    template <class Context>
    void enter(Context& context) {
        const auto call = [&]<class S>(S& scene) {
            if constexpr (requires { &S::enter; } || requires { scene.enter(context); }) scene.enter(context);
        };
        std::visit(call, current_);
    }

    template <class Context>
    void exit(Context& context) {
        const auto call = [&]<class S>(S& scene) {
            if constexpr (requires { &S::exit; } || requires { scene.exit(context); }) scene.exit(context);
        };
        std::visit(call, current_);
    }

    template <class Context>
    void apply_change(Context& context) {
        if (!next_) return;
        exit(context);
        current_ = *std::exchange(next_, std::nullopt);
        enter(context);
    }

    Variant current_;
    std::optional<Variant> next_;
    bool entered_ = false;
};

}  // namespace instep
