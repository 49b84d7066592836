#include <instep/sim/detail/engine_slot.hpp>

#include <mutex>
#include <utility>

#include <instep/sim/error.hpp>

namespace instep::detail {
namespace {

/// One for all such engines, so that a game with two of them cannot deadlock.
std::recursive_mutex& globals_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
}

thread_local EngineScope* current_scope = nullptr;

}  // namespace

void EngineScope::enter() {
    outer_ = std::exchange(current_scope, this);
}

void EngineScope::leave() {
    if (holds_lock_) globals_mutex().unlock();
    current_scope = outer_;
}

EngineLock::EngineLock(bool is_needed) : is_held_{is_needed} {
    if (!is_needed) return;
    globals_mutex().lock();
    if (current_scope != nullptr && !std::exchange(current_scope->holds_lock_, true)) globals_mutex().lock();
}

EngineLock::~EngineLock() {
    if (is_held_) globals_mutex().unlock();
}

EngineSlot::EngineSlot(EngineType& type)
    : type_{&type}, game_{current_scope != nullptr ? &current_scope->game_ : nullptr} {}

EngineSlot::EngineSlot(const EngineSlot& other) : type_{other.type_} {
    *this = other;
}

EngineSlot& EngineSlot::operator=(const EngineSlot& other) {
    if (this == &other) return *this;
    const EngineLock lock{type_->uses_globals};
    if (other.game_ != nullptr) game_ = other.game_;
    const bool is_new = !other.is_live_ && !other.is_saved_;
    set_bytes(is_new ? ByteView{} : other.bytes());
    checksum_ = other.checksum_;
    is_saved_ = !is_new;
    if (is_new) engine_.reset();
    return *this;
}

EngineSlot::~EngineSlot() {
    const EngineLock lock{type_->uses_globals};
    if (is_live_ && type_->uses_globals) type_->shared->resident = nullptr;
}

std::unique_ptr<AnyEngine> EngineSlot::make() const {
    if (type_->content_type == nullptr) return type_->make(nullptr);
    if (game_ == nullptr || *game_->content_type != *type_->content_type)
        throw Error{"an engine that names a Content must be part of a game that has the same Content"};
    return type_->make(game_->content);
}

AnyEngine& EngineSlot::move_into_globals() const {
    const std::uint64_t content_hash = type_->content_type != nullptr && game_ != nullptr ? game_->content_hash : 0;
    if (type_->shared == nullptr) {
        auto shared = std::make_unique<EngineType::Shared>(EngineType::Shared{make(), content_hash});
        shared->engine->save(shared->first_state);
        type_->shared = shared.release();
    }
    EngineType::Shared& shared = *type_->shared;
    if (is_live_) return *shared.engine;
    if (content_hash != shared.content_hash)
        throw Error{"an engine in globals runs once in a program, and this one was started with other content"};

    if (shared.resident != nullptr) {
        static_cast<void>(shared.resident->bytes());
        std::exchange(shared.resident, nullptr)->is_live_ = false;
    }
    shared.engine->load(is_saved_ ? bytes_ : shared.first_state);
    shared.resident = this;
    is_live_ = true;
    return *shared.engine;
}

AnyEngine& EngineSlot::read() const {
    if (type_->uses_globals) return move_into_globals();
    if (!engine_) engine_ = make();
    if (!is_live_ && is_saved_) engine_->load(bytes_);
    is_live_ = true;
    return *engine_;
}

AnyEngine& EngineSlot::change() {
    AnyEngine& engine = read();
    is_saved_ = false;
    checksum_.reset();
    return engine;
}

ByteView EngineSlot::bytes() const {
    const EngineLock lock{type_->uses_globals};
    if (is_saved_) return bytes_;
    AnyEngine& engine = read();
    bytes_.clear();
    engine.save(bytes_);
    is_saved_ = true;
    return bytes_;
}

std::uint64_t EngineSlot::checksum() const {
    const EngineLock lock{type_->uses_globals};
    if (!checksum_) checksum_ = type_->has_checksum ? read().checksum() : hash_bytes(bytes());
    return checksum_.value();
}

void EngineSlot::set_bytes(ByteView bytes) {
    const EngineLock lock{type_->uses_globals};
    bytes_.assign(bytes.begin(), bytes.end());
    if (std::exchange(is_live_, false) && type_->uses_globals) type_->shared->resident = nullptr;
    is_saved_ = true;
    checksum_.reset();
}

void EngineSlot::restore(std::uint64_t expected_checksum) {
    const EngineLock lock{type_->uses_globals};
    // Damaged bytes should not reach the engine, which may not check them.
    if (!type_->has_checksum && checksum() != expected_checksum) throw DecodeError{"the engine's bytes are damaged"};
    static_cast<void>(change());
    if (checksum() == expected_checksum) return;
    throw DecodeError{type_->has_checksum
                          ? "the engine has another checksum once it is loaded: save or load leaves something out"
                          : "the engine saves other bytes than it was loaded from: load leaves something out, or the "
                            "bytes hold padding or addresses and the engine needs a checksum"};
}

}  // namespace instep::detail
