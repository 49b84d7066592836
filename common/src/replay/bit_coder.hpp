#pragma once

#include <cstdint>
#include <limits>

#include <instep/sim/detail/byte_io.hpp>

/// A binary arithmetic coder. A second of turns is some 60 bytes of news, too few for zlib to gain anything, whereas
/// these odds carry over from block to block. docs/replay-format.md specifies every step, and none may change.
namespace instep::detail {

/// The chance that the next bit in some context is 1, learnt from the bits before it.
class Odds {
public:
    static constexpr std::uint32_t certain = 1U << 16U;

    /// The last value of `low..high` that stands for a 1.
    [[nodiscard]] std::uint32_t split(std::uint32_t low, std::uint32_t high) const {
        return low + static_cast<std::uint32_t>(std::uint64_t{high - low} * chance_ / certain);
    }

    /// Each of the first bits counts as much as any other. Later, old bits fade.
    void learn(bool bit) {
        const unsigned step = (bit ? certain - 1 - chance_ : chance_) / weight_;
        chance_ = static_cast<std::uint16_t>(bit ? chance_ + step : chance_ - step);
        if (weight_ < max_weight) ++weight_;
    }

private:
    static constexpr std::uint16_t max_weight = 128;

    std::uint16_t chance_ = certain / 2;
    std::uint16_t weight_ = 2;
};

/// The values that the bits so far stand for, less the leading bytes that are settled.
class Interval {
public:
    [[nodiscard]] std::uint32_t split(const Odds& odds) const { return odds.split(low_, high_); }

    void narrow(std::uint32_t split, bool bit) {
        if (bit) {
            high_ = split;
        } else {
            low_ = split + 1;
        }
    }

    [[nodiscard]] bool has_settled_byte() const { return (low_ ^ high_) >> 24U == 0; }
    [[nodiscard]] std::uint8_t lowest_byte() const { return static_cast<std::uint8_t>(low_ >> 24U); }

    void drop_byte() {
        low_ <<= 8U;
        high_ = high_ << 8U | 0xFFU;
    }

private:
    std::uint32_t low_ = 0;
    std::uint32_t high_ = std::numeric_limits<std::uint32_t>::max();
};

class BitEncoder {
public:
    /// Returns `bit`, so that one function can both write and read.
    bool code(Odds& odds, bool bit) {
        interval_.narrow(interval_.split(odds), bit);
        odds.learn(bit);
        for (; interval_.has_settled_byte(); interval_.drop_byte()) out_.push_back(std::byte{interval_.lowest_byte()});
        return bit;
    }

    /// Ends with a byte that lies within the interval when zeros follow it.
    [[nodiscard]] Bytes finish() && {
        out_.push_back(static_cast<std::byte>(interval_.lowest_byte() + 1));
        return std::move(out_);
    }

private:
    Interval interval_;
    Bytes out_;
};

class BitDecoder {
public:
    /// `bytes` must outlive the decoder.
    explicit BitDecoder(ByteView bytes) : bytes_{bytes} {
        for (std::size_t byte = 0; byte < sizeof value_; ++byte) take_byte();
    }

    bool code(Odds& odds, bool /*unknown*/) {
        const std::uint32_t split = interval_.split(odds);
        const bool bit = value_ <= split;
        interval_.narrow(split, bit);
        odds.learn(bit);
        for (; interval_.has_settled_byte(); interval_.drop_byte()) take_byte();
        return bit;
    }

private:
    void take_byte() {
        if (taken_ >= bytes_.size() + sizeof value_ - 1) fail_to_decode("the coded turns end early");
        value_ = value_ << 8U | (taken_ < bytes_.size() ? std::to_integer<std::uint32_t>(bytes_[taken_]) : 0);
        ++taken_;
    }

    ByteView bytes_;
    std::size_t taken_ = 0;
    Interval interval_;
    std::uint32_t value_ = 0;
};

}  // namespace instep::detail
