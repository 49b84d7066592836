#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

namespace instep {

/// A first-in, first-out queue that keeps its elements alive for reuse. Once it has grown to its usual length, neither
/// it nor the buffers inside its elements allocate.
template <class T>
class Ring {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    [[nodiscard]] T& operator[](std::size_t index) { return slots_[slot_of(index)]; }
    [[nodiscard]] const T& operator[](std::size_t index) const { return slots_[slot_of(index)]; }
    [[nodiscard]] T& front() { return (*this)[0]; }
    [[nodiscard]] T& back() { return (*this)[size_ - 1]; }

    /// Appends an element that may hold an earlier element's value: overwrite all of it.
    [[nodiscard]] T& push() {
        if (size_ == slots_.size()) grow();
        ++size_;
        return back();
    }

    void pop(std::size_t count = 1) {
        assert(count <= size_);
        size_ -= count;
        first_ = size_ == 0 ? 0 : first_ + count;  // A queue that keeps emptying stays in one cache line.
    }

    void clear() { size_ = 0; }

private:
    [[nodiscard]] std::size_t slot_of(std::size_t index) const {
        assert(index < size_);
        return (first_ + index) & mask_;
    }

    void grow() {
        std::rotate(slots_.begin(), slots_.begin() + static_cast<std::ptrdiff_t>(first_ & mask_), slots_.end());
        slots_.resize(std::max<std::size_t>(2 * slots_.size(), 4));
        first_ = 0;
        mask_ = slots_.size() - 1;
    }

    std::vector<T> slots_;  // A power of two of them.
    std::size_t mask_ = 0;
    std::size_t first_ = 0;
    std::size_t size_ = 0;
};

}  // namespace instep
