#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <variant>

#include <instep/sim/detail/engine_slot.hpp>
#include <instep/sim/detail/shape.hpp>

namespace instep {

namespace detail {

class Decoder;
class Encoder;

template <class Engine>
concept SavesAndLoads = requires(Engine& engine, Bytes& out, ByteView in) {
    { engine.save(out) } -> std::same_as<void>;
    { engine.load(in) } -> std::same_as<void>;
};
template <class Engine>
concept HasChecksum = requires(const Engine& engine) {
    { engine.checksum() } -> std::unsigned_integral;
};
template <class Engine>
concept HasView = requires(const Engine& engine) { requires !std::is_void_v<decltype(engine.view())>; };
template <class Engine>
concept UsesGlobals = requires { requires Engine::uses_globals; };

template <class Engine>
auto view_type() {
    if constexpr (HasView<Engine>)
        return std::type_identity<std::remove_cvref_t<decltype(std::declval<const Engine&>().view())>>{};
    else
        return std::type_identity<std::monostate>{};
}

template <class Engine>
struct TypedEngine final : AnyEngine {
    static_assert(SavesAndLoads<Engine>,
                  "Instep: an engine needs `void save(instep::Bytes& bytes)` and `void load(instep::ByteView bytes)`. "
                  "Each throws if it fails.");
    static_assert(HasChecksum<Engine> || !NamesChecksum<Engine>,
                  "Instep: declare a public `std::uint64_t checksum() const`, or rename yours.");
    static_assert(HasView<Engine> || !NamesView<Engine>,
                  "Instep: declare a public `View view() const`, or rename yours.");

    explicit TypedEngine(const auto&... content) : engine(content...) {}

    void save(Bytes& bytes) override { engine.save(bytes); }
    void load(ByteView bytes) override { engine.load(bytes); }

    std::optional<std::uint64_t> checksum() override {
        if constexpr (HasChecksum<Engine>)
            return engine.checksum();
        else
            return std::nullopt;
    }

    static EngineType& type() {
        static EngineType type = [] {
            EngineType made{.uses_globals = UsesGlobals<Engine>, .has_checksum = HasChecksum<Engine>};
            if constexpr (requires { typename Engine::Content; }) made.content_type = &typeid(typename Engine::Content);
            made.make = []([[maybe_unused]] const void* content) -> std::unique_ptr<AnyEngine> {
                if constexpr (requires { typename Engine::Content; })
                    return std::make_unique<TypedEngine>(*static_cast<const typename Engine::Content*>(content));
                else
                    return std::make_unique<TypedEngine>();
            };
            return made;
        }();
        return type;
    }

    Engine engine;
};

}  // namespace detail

/// A member of a game that holds an outside engine. `Engine` is an adapter of your own, which need not be copyable:
///
///     void save(Bytes& bytes);      // `bytes` starts empty.
///     void load(ByteView bytes);    // Over whatever state it is in. Throws if the bytes are not valid.
///
/// It may also declare:
///
///     std::uint64_t checksum() const;               // It is then hashed without being saved.
///     View view() const;                            // Any value with `serialize`, to name fields in desyncs and
///     dumps. static constexpr bool uses_globals = true;    // One engine then serves every state in the program, in
///     turn. using Content = MyGame::Content;              // Its constructor then takes the game's content.
///
/// A copy holds only the saved bytes, until it is used.
template <class Engine>
class External {
    using Typed = detail::TypedEngine<Engine>;

    /// Keeps other threads out of an engine in globals until the end of the statement, or of `step`.
    template <class Pointee>
    class Access {
    public:
        explicit Access(auto& slot) : lock_{detail::UsesGlobals<Engine>}, engine_{open(slot)} {}
        Pointee* operator->() const { return &engine_; }

    private:
        detail::EngineLock lock_;
        Pointee& engine_;
    };

public:
    using View = typename decltype(detail::view_type<Engine>())::type;

    Access<Engine> operator->() { return Access<Engine>{slot_}; }
    Access<const Engine> operator->() const { return Access<const Engine>{slot_}; }

    /// Do not keep the reference beyond the step or the frame.
    Engine& operator*()
        requires(!detail::UsesGlobals<Engine>)
    {
        return open(slot_);
    }
    const Engine& operator*() const
        requires(!detail::UsesGlobals<Engine>)
    {
        return open(slot_);
    }

private:
    friend class detail::Decoder;
    friend class detail::Encoder;

    static Engine& open(detail::EngineSlot& slot) { return static_cast<Typed&>(slot.change()).engine; }
    static const Engine& open(const detail::EngineSlot& slot) { return static_cast<Typed&>(slot.read()).engine; }

    [[nodiscard]] std::optional<View> view() const {
        if constexpr (detail::HasView<Engine>)
            return (*this)->view();
        else
            return std::nullopt;
    }

    detail::EngineSlot slot_{Typed::type()};
};

}  // namespace instep
