#pragma once

namespace instep {

/// Working memory that lives inside a state but is no part of it. Copying the state leaves it alone, so a prediction
/// neither copies it nor loses its capacity. Leave it out of `serialize`, and never read what an earlier tick left.
template <class T>
class Scratch {
public:
    Scratch() = default;
    Scratch(const Scratch& /*other*/) {}
    Scratch& operator=(const Scratch& /*other*/) { return *this; }  // NOLINT(*-self-assignment,cert-oop54-cpp)
    ~Scratch() = default;

    T& operator*() { return value_; }
    T* operator->() { return &value_; }

private:
    T value_{};
};

}  // namespace instep
