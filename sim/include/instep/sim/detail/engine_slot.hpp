#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <typeinfo>

#include <instep/sim/detail/bytes.hpp>
#include <instep/sim/detail/schema_builder.hpp>

/// The part of `External` that does not depend on the engine.
namespace instep::detail {

/// What all the simulations of one game share. It belongs to the rules.
struct GameContext {
    const void* content = nullptr;
    const std::type_info* content_type = nullptr;
    std::uint64_t content_hash = 0;
    StateTraits traits;
};

/// Surrounds the making and the stepping of a state that has an engine. An `External` that is made in it learns its
/// game's content, and an engine in globals that is used in it is kept from other threads until it ends.
class EngineScope {
public:
    explicit EngineScope(const GameContext& game) : game_{game} {
        if (game.traits.has_engine) enter();
    }
    EngineScope(const EngineScope&) = delete;
    EngineScope& operator=(const EngineScope&) = delete;
    ~EngineScope() {
        if (game_.traits.has_engine) leave();
    }

private:
    friend class EngineLock;
    friend class EngineSlot;

    void enter();
    void leave();

    const GameContext& game_;
    EngineScope* outer_ = nullptr;
    bool holds_lock_ = false;
};

/// Keeps other threads out of every engine that is in globals. One thread may hold several.
class EngineLock {
public:
    explicit EngineLock(bool is_needed);
    EngineLock(const EngineLock&) = delete;
    EngineLock& operator=(const EngineLock&) = delete;
    ~EngineLock();

private:
    bool is_held_;
};

class AnyEngine {
public:
    virtual ~AnyEngine() = default;

    virtual void save(Bytes& bytes) = 0;
    virtual void load(ByteView bytes) = 0;
    /// Empty if it has none of its own.
    [[nodiscard]] virtual std::optional<std::uint64_t> checksum() = 0;
};

class EngineSlot;

struct EngineType {
    /// Null if it takes no content.
    const std::type_info* content_type = nullptr;
    std::unique_ptr<AnyEngine> (*make)(const void* content) = nullptr;
    bool uses_globals = false;
    bool has_checksum = false;

    /// An engine in globals is made once and never destroyed, since few such engines can start twice.
    struct Shared {
        std::unique_ptr<AnyEngine> engine;
        std::uint64_t content_hash = 0;
        Bytes first_state;
        /// Whose state the engine holds.
        const EngineSlot* resident = nullptr;
    };
    Shared* shared = nullptr;
};

/// One state of an engine: live in the engine, saved as bytes, or both. Each is brought up to date only when needed.
class EngineSlot {
public:
    explicit EngineSlot(EngineType& type);
    EngineSlot(const EngineSlot& other);
    EngineSlot& operator=(const EngineSlot& other);
    ~EngineSlot();

    /// The caller must hold an `EngineLock` while it uses the result.
    [[nodiscard]] AnyEngine& read() const;
    [[nodiscard]] AnyEngine& change();

    /// Valid until the next `change` or `set_bytes`.
    [[nodiscard]] ByteView bytes() const;
    [[nodiscard]] std::uint64_t checksum() const;

    void set_bytes(ByteView bytes);
    /// Loads the bytes now. Throws `DecodeError` unless the engine then has this checksum.
    void restore(std::uint64_t expected_checksum);

private:
    [[nodiscard]] std::unique_ptr<AnyEngine> make() const;
    [[nodiscard]] AnyEngine& move_into_globals() const;

    EngineType* type_;
    const GameContext* game_ = nullptr;
    mutable std::unique_ptr<AnyEngine> engine_;
    mutable Bytes bytes_;
    /// With neither, the state is that of a new engine.
    mutable bool is_live_ = false;
    mutable bool is_saved_ = false;
    mutable std::optional<std::uint64_t> checksum_;
};

}  // namespace instep::detail
