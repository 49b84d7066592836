#include <instep/sim/detail/encode.hpp>

#include <algorithm>

namespace instep::detail {

void end_object_table(ByteWriter& out, const std::vector<std::uint32_t>& sizes) {
    for (const std::uint32_t size : sizes) out.number(size);
    if (!sizes.empty()) out.number(static_cast<std::uint32_t>(sizes.size()));
}

SharedObjects::~SharedObjects() = default;

std::uint32_t& SharedObjects::place_of(AnyObject object) {
    const auto find = [this](AnyObject wanted) -> std::uint32_t& {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        auto place = static_cast<std::size_t>(reinterpret_cast<std::uintptr_t>(wanted.address) * golden_ratio >> 32U);
        for (;; ++place) {
            std::uint32_t& number = numbers_[place & (numbers_.size() - 1)];
            if (number == 0) return number;
            const AnyObject& held = entries_[number - 1].object;
            if (held.address == wanted.address && held.member->tagged.tag == wanted.member->tagged.tag) return number;
        }
    };
    if (2 * entries_.size() >= numbers_.size()) {
        constexpr std::size_t first_size = 64;
        numbers_.assign(std::max(4 * numbers_.size(), first_size), 0);
        entries_.reserve(numbers_.size() / 2);
        for (std::uint32_t number = 0; const Entry& entry : entries_) find(entry.object) = ++number;
    }
    return find(object);
}

void Encoder::write_object(AnyObject object) {
    out_.number(object.member->tagged.tag);
    object.member->type.save(*this, object.address);
}

void Encoder::add_object_table(Bytes& buffer, Purpose purpose, SharedObjects& shared) {
    Encoder{buffer, purpose, shared, buffer.size()}.write_object_table();
}

void Encoder::write_object_table() {
    std::vector<std::uint32_t> sizes;
    sizes.reserve(shared_.entries().size());
    while (sizes.size() < shared_.entries().size()) {
        const std::size_t start = out_.size();
        shared_.holder = static_cast<std::uint32_t>(sizes.size() + 1);
        write_object(shared_.entries()[sizes.size()].object);
        sizes.push_back(static_cast<std::uint32_t>(out_.size() - start));
    }
    end_object_table(out_, sizes);
}

}  // namespace instep::detail
