#include <instep/sim/detail/unsaved.hpp>

#include <algorithm>
#include <functional>

namespace instep::detail {
namespace {

constexpr std::size_t bytes_shown = 8;

bool contains(ByteView outer, ByteView inner) {
    return std::less_equal<>{}(outer.data(), inner.data()) &&
           std::less_equal<>{}(inner.data() + inner.size(), outer.data() + outer.size());
}

std::string bytes_text(ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "bytes ";
    for (const std::byte byte : bytes) {
        text += digits[std::to_integer<std::size_t>(byte) / 16];
        text += digits[std::to_integer<std::size_t>(byte) % 16];
    }
    return text;
}

}  // namespace

void UnsavedNotes::add_objects(AnyObject played, AnyObject loaded) {
    constexpr std::size_t max_path_length = 200;
    if (played.member != loaded.member || !seen_.emplace(played.address, &played.member->type).second) return;
    std::string path = path_text();
    if (path.size() > max_path_length) path.replace(0, path.size() - max_path_length, "...");
    if (const std::string& name = played.member->tagged.name; !name.empty()) path += '<' + name + '>';
    objects_.push_back({played, loaded.address, std::move(path)});
}

std::vector<UnsavedMember> UnsavedNotes::finish(UnsavedFinder& finder) {
    for (; !objects_.empty(); objects_.pop_front()) {
        const ObjectPair& pair = objects_.front();
        object_path_ = pair.path;
        pair.played.member->type.find_unsaved(finder, pair.played.address, pair.loaded);
    }
    return std::move(found_);
}

UnsavedNotes::OpenStruct UnsavedNotes::open(ByteView played, const void* loaded) {
    return std::exchange(current_, {played, static_cast<const std::byte*>(loaded), saved_.size()});
}

void UnsavedNotes::close(const OpenStruct& outer) {
    saved_.resize(current_.first_saved);
    current_ = outer;
}

const void* UnsavedNotes::add_saved(const char* name, ByteView member) {
    if (!contains(current_.played, member)) {
        current_.saves_indirectly = true;
        return nullptr;
    }
    saved_.push_back({name, member});
    current_.saved_bytes += member.size();
    return current_.loaded + (member.data() - current_.played.data());
}

bool UnsavedNotes::is_saved(ByteView member) const {
    return std::ranges::any_of(std::span{saved_}.subspan(current_.first_saved),
                               [&](const SavedMember& saved) { return contains(saved.memory, member); });
}

std::string UnsavedNotes::path_text() const {
    std::string path = object_path_;
    for (const PathStep& step : path_) {
        if (!step.name.empty()) {
            path.append(path.empty() ? "" : ".").append(step.name);
        } else {
            path += (step.is_alternative ? '<' : '[') + std::to_string(step.index) + (step.is_alternative ? '>' : ']');
        }
    }
    return path;
}

void UnsavedNotes::report(ByteView memory, std::string played, std::string loaded) {
    found_.push_back({{path_text(), std::move(played), std::move(loaded)}, memory});
}

void UnsavedNotes::compare_sizes(ByteView memory, std::size_t played, std::size_t loaded) {
    if (played != loaded) within({"size()"}, [&] { report(memory, std::to_string(played), std::to_string(loaded)); });
}

void UnsavedNotes::compare_bytes(ByteView played, ByteView loaded, ByteView mask) {
    const auto compare_gap = [&](std::size_t place, std::size_t end, const char* member_before) {
        while (place < end && ((played[place] ^ loaded[place]) & mask[place]) == std::byte{0}) ++place;
        if (place >= end) return;
        std::size_t size = 1;
        while (size < bytes_shown && place + size < end && mask[place + size] != std::byte{0}) ++size;
        const auto text = [&](ByteView object) { return bytes_text(object.subspan(place, size)); };
        const auto add = [&] { report(played.subspan(place, size), text(played), text(loaded)); };
        if (member_before != nullptr) return within({std::string{"(a member after "} + member_before + ')'}, add);
        contains(played, current_.played) ? within({"(a member at the start)"}, add) : add();
    };

    const std::span members = std::span{saved_}.subspan(current_.first_saved);
    std::ranges::sort(members, std::less<>{}, [](const SavedMember& saved) { return saved.memory.data(); });
    std::size_t start = 0;
    const char* member_before = nullptr;
    for (const SavedMember& saved : members) {
        if (!contains(played, saved.memory)) continue;
        const auto offset = static_cast<std::size_t>(saved.memory.data() - played.data());
        compare_gap(start, offset, member_before);
        start = std::max(start, offset + saved.memory.size());
        member_before = saved.name;
    }
    compare_gap(start, played.size(), member_before);
}

}  // namespace instep::detail
