#include <algorithm>
#include <istream>
#include <locale>
#include <optional>
#include <string>
#include <string_view>

#include <instep/sim/fixed.hpp>

namespace instep {
namespace {

/// Standard libraries differ in which of these forms they read as a `double`, and may round twice.
class NumberReader {
public:
    explicit NumberReader(std::istream& in)
        : buffer_{*in.rdbuf()}, punctuation_{std::use_facet<std::numpunct<char>>(in.getloc())} {}

    /// In raw units. One that is far too large is only still too large.
    [[nodiscard]] std::optional<std::int64_t> read() {
        const int sign = take_sign();
        const std::optional<std::int64_t> size = take("iI") ? read_infinity() : read_finite();
        return size ? std::optional{sign * *size} : std::nullopt;
    }

    [[nodiscard]] bool is_at_end() { return buffer_.sgetc() == std::char_traits<char>::eof(); }

private:
    static constexpr std::int64_t too_large = std::int64_t{1} << 32U;

    std::optional<char> take(std::string_view choices) {
        const auto letter = static_cast<char>(buffer_.sgetc());
        if (is_at_end() || !choices.contains(letter)) return std::nullopt;
        buffer_.sbumpc();
        return letter;
    }

    int take_sign() { return take("+-") == '-' ? -1 : 1; }

    bool take_word(std::string_view word) {
        return std::ranges::all_of(
            word, [&](char letter) { return take(std::string{letter, static_cast<char>(letter & ~' ')}).has_value(); });
    }

    std::optional<std::int64_t> read_infinity() {
        const bool is_spelled = take_word("nf") && (!take("iI") || take_word("nity"));
        return is_spelled ? std::optional{too_large} : std::nullopt;
    }

    /// Hexadecimal digits are kept as four binary ones.
    void take_digits(bool may_group) {
        const bool has_groups = may_group && !punctuation_.grouping().empty();
        do {
            while (const auto letter = take(base_ == 10 ? "0123456789" : "0123456789abcdefABCDEF")) {
                const int digit = *letter <= '9' ? *letter - '0' : (*letter | ' ') - 'a' + 10;
                if (base_ == 10) digits_ += static_cast<char>(digit);
                for (int bit = 3; base_ == 2 && bit >= 0; --bit) digits_ += static_cast<char>(digit >> bit & 1);
            }
        } while (has_groups && take(std::string{punctuation_.thousands_sep()}));
    }

    std::optional<std::int64_t> read_finite() {
        if (take("0")) take("xX") ? static_cast<void>(base_ = 2) : digits_.push_back(0);
        take_digits(true);
        auto point = std::ssize(digits_);
        if (take(std::string{punctuation_.decimal_point()})) take_digits(false);
        if (digits_.empty()) return std::nullopt;
        if (!take(base_ == 10 ? "eE" : "pP")) return size_with_point(point);

        const int sign = take_sign();
        std::optional<std::ptrdiff_t> exponent;
        while (const auto digit = take("0123456789"))
            exponent = std::min<std::ptrdiff_t>(10 * exponent.value_or(0) + *digit - '0', std::ssize(digits_) + 64);
        return exponent ? std::optional{size_with_point(point + sign * *exponent)} : std::nullopt;
    }

    [[nodiscard]] std::int64_t size_with_point(std::ptrdiff_t point) const {
        const auto digit_at = [this](std::ptrdiff_t place) -> std::int64_t {
            return place >= 0 && place < std::ssize(digits_) ? digits_[static_cast<std::size_t>(place)] : 0;
        };
        std::int64_t whole = 0;
        for (std::ptrdiff_t place = 0; place < point; ++place)
            whole = std::min(whole * base_ + digit_at(place), too_large);
        std::int64_t half_units = 0;
        for (std::ptrdiff_t place = std::ssize(digits_) - 1; place >= point; --place)
            half_units = (half_units + digit_at(place) * 2 * Fixed::raw_one) / base_;
        return whole * Fixed::raw_one + (half_units + 1) / 2;
    }

    std::streambuf& buffer_;
    const std::numpunct<char>& punctuation_;
    int base_ = 10;
    /// Their values, not their letters.
    std::string digits_;
};

}  // namespace

std::istream& operator>>(std::istream& in, Fixed& value) {
    if (!std::istream::sentry{in}) return in;
    NumberReader reader{in};
    const std::optional<std::int64_t> raw = reader.read();
    value = Fixed::saturate(raw.value_or(0));
    in.setstate((raw ? std::ios::goodbit : std::ios::failbit) |
                (reader.is_at_end() ? std::ios::eofbit : std::ios::goodbit));
    return in;
}

}  // namespace instep
