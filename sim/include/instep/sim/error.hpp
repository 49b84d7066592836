#pragma once

#include <stdexcept>
#include <string>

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

/// One field of an encoded value is not valid. `what()` is the field, a colon and the cause.
class FieldError : public DecodeError {
public:
    FieldError(std::string field, std::string cause);

    /// Such as `ships[2].weapon`. Empty for the value as a whole.
    [[nodiscard]] const std::string& field() const { return field_; }
    [[nodiscard]] const std::string& cause() const { return cause_; }

private:
    std::string field_;
    std::string cause_;
};

}  // namespace instep
