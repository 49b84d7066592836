#include <instep/sim/detail/decode.hpp>

#include <new>
#include <string>

namespace instep {
namespace {

/// A path into a deeply nested value is cut off here.
constexpr std::size_t max_field_length = 120;

std::string shortened(std::string field) {
    if (field.size() > max_field_length) field.replace(max_field_length, std::string::npos, "...");
    return field;
}

[[noreturn]] void rethrow_within(const std::string& outer) {
    try {
        throw;
    } catch (const FieldError& error) {
        const std::string& inner = error.field();
        const bool needs_dot = !outer.empty() && !inner.empty() && inner[0] != '[' && inner[0] != '<';
        throw FieldError{shortened(outer + (needs_dot ? "." : "") + inner), error.cause()};
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw FieldError{outer, error.what()};
    } catch (...) {
        throw FieldError{outer, "validate refuses it"};
    }
}

}  // namespace

FieldError::FieldError(std::string field, std::string cause)
    : DecodeError{field.empty() ? cause : field + ": " + cause}, field_{std::move(field)}, cause_{std::move(cause)} {}

void detail::rethrow_in_member(const char* name) {
    rethrow_within(name);
}

void detail::rethrow_in_element(std::size_t index) {
    rethrow_within('[' + std::to_string(index) + ']');
}

void detail::rethrow_in_alternative(std::size_t index) {
    rethrow_within('<' + std::to_string(index) + '>');
}

}  // namespace instep
