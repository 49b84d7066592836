#pragma once

#include <functional>
#include <utility>

namespace instep {

/// Tells a listener, if there is one, what share of some work is done.
class Progress {
public:
    Progress() = default;
    explicit Progress(std::function<void(double)> listener) : listener_{std::move(listener)} {}

    /// For the part of the work that lies between these two shares.
    [[nodiscard]] Progress part(double from, double to) const {
        Progress inner = *this;
        inner.start_ = start_ + from * length_;
        inner.length_ = (to - from) * length_;
        return inner;
    }

    void operator()(double share) const {
        if (listener_) listener_(start_ + share * length_);
    }

    void operator()(auto done, auto total) const { (*this)(static_cast<double>(done) / static_cast<double>(total)); }

private:
    std::function<void(double)> listener_;
    double start_ = 0;
    double length_ = 1;
};

}  // namespace instep
