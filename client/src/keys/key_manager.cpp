#include <instep/client/key_manager.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace instep {

std::int16_t FrameKeys::nearest_int16(float value) {
    using Limits = std::numeric_limits<std::int16_t>;
    return static_cast<std::int16_t>(std::lround(std::clamp<float>(value, Limits::min(), Limits::max())));
}

void KeyManager::press(Key key) {
    if (!focused_ || is_held(key)) return;
    const std::size_t index = FrameKeys::index(key);
    held_.set(index);
    if (waiting_presses_[index] < max_waiting_presses) ++waiting_presses_[index];
}

void KeyManager::release(Key key) {
    held_.reset(FrameKeys::index(key));
}

void KeyManager::tap(Key key) {
    press(key);
    release(key);
}

void KeyManager::release_all() {
    held_.reset();
}

void KeyManager::set_focus(bool focused) {
    focused_ = focused;
    if (!focused) release_all();
}

void KeyManager::move_pointer(Point position) {
    if (focused_) pointer_ = position;
}

void KeyManager::map_pointer(Point origin, float scale) {
    origin_ = origin;
    scale_ = scale;
}

FrameKeys KeyManager::take() {
    FrameKeys snapshot;
    snapshot.pointer = (pointer_ - origin_) / scale_;
    snapshot.held_ = held_;
    snapshot.was_active_ = was_active_;
    for (std::size_t index = 0; index < key_count; ++index) {
        if (waiting_presses_[index] == 0) continue;
        --waiting_presses_[index];
        snapshot.pressed_.set(index);
    }
    was_active_ = snapshot.held_ | snapshot.pressed_;
    return snapshot;
}

}  // namespace instep
