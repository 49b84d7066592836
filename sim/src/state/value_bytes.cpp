#include <instep/sim/detail/value_bytes.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>

#include <instep/sim/detail/scratch.hpp>

namespace instep::detail {
namespace {

constexpr std::byte first_fill{0x5A};
constexpr std::byte second_fill{0xA5};

/// An object that was made over a known fill, or else just the fill.
class Sample {
public:
    Sample(const OpaqueClass& type, std::byte fill) : type_{type}, room_(type.size + type.alignment, fill) {
        std::size_t size = room_.size();
        std::align(type.alignment, type.size, place_, size);
    }
    Sample(const Sample&) = delete;
    Sample& operator=(const Sample&) = delete;
    ~Sample() {
        if (is_made_) type_.destroy(place_);
    }

    /// A copy of `original`, or a default value if that is null.
    void make(const Sample* original) {
        original != nullptr ? type_.copy(place_, original->place_) : type_.make(place_);
        is_made_ = true;
    }

    void clear_padding() { type_.clear_padding(place_); }

    [[nodiscard]] ByteView bytes() const { return {static_cast<const std::byte*>(place_), type_.size}; }

private:
    const OpaqueClass& type_;
    Bytes room_;
    void* place_ = room_.data();
    bool is_made_ = false;
};

void clear(Bytes& mask, std::size_t first, std::size_t size) {
    std::ranges::fill(std::span{mask}.subspan(first, std::min(size, mask.size() - first)), std::byte{0});
}

void keep_written_alike(const OpaqueClass& type, const Sample* original, Bytes& mask) {
    Sample first{type, first_fill};
    Sample second{type, second_fill};
    first.make(original);
    second.make(original);
    for (std::size_t place = 0; place < type.size; ++place) {
        if (first.bytes()[place] == first_fill && second.bytes()[place] == second_fill) {
            mask[place] = std::byte{0};
        } else if (first.bytes()[place] != second.bytes()[place]) {
            // Two pointers differ in only a few of their bytes.
            clear(mask, place - place % sizeof(void*), sizeof(void*));
        }
    }
}

void leave_out_scratch(ByteView object, Bytes& mask) {
    for (std::size_t place = 0; place + sizeof scratch_mark <= object.size(); place += sizeof(std::uint32_t)) {
        std::uint64_t word = 0;
        std::memcpy(&word, &object[place], sizeof word);
        if (word >> 32U == scratch_mark >> 32U) clear(mask, place, static_cast<std::uint32_t>(word));
    }
}

}  // namespace

Bytes find_value_bytes(const OpaqueClass& type) {
    Sample ones{type, std::byte{0xFF}};
    if (type.clear_padding != nullptr) ones.clear_padding();
    Bytes mask(ones.bytes().begin(), ones.bytes().end());

    Sample original{type, first_fill};
    original.make(nullptr);
    keep_written_alike(type, nullptr, mask);
    if (type.copy != nullptr) keep_written_alike(type, &original, mask);
    leave_out_scratch(original.bytes(), mask);
    return mask;
}

}  // namespace instep::detail
