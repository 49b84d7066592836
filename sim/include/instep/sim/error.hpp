#pragma once

#include <stdexcept>

namespace instep {

/// A failure that the user can act on. `what()` is one line that names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bytes from a peer or a file are not a valid encoding of what they claim to be.
class DecodeError : public Error {
public:
    using Error::Error;
};

}  // namespace instep
