#pragma once

#include <cstdint>

namespace instep {

namespace detail {

/// Begins every `Scratch`, with its size in the low half. By that, `check` finds one among a class's private members.
inline constexpr std::uint64_t scratch_mark = 0x5C4A7C8E'00000000;

}  // namespace detail

/// Working memory that lives inside a state but is no part of it. Copying the state leaves it alone, so a prediction
/// neither copies it nor loses its capacity. Leave it out of `serialize`, and never read what an earlier tick left.
/// `check` reports any other member that `step` writes and `serialize` leaves out.
template <class T>
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch& /*other*/) {}
    Scratch& operator=(const Scratch& /*other*/) { return *this; }  // NOLINT(*-self-assignment,cert-oop54-cpp)
    ~Scratch() = default;

    T& operator*() { return value_; }
    const T& operator*() const { return value_; }
    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

private:
    [[maybe_unused]] std::uint64_t mark_ = detail::scratch_mark | sizeof(Scratch);
    T value_{};
};

}  // namespace instep
