#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/family.hpp>

/// The objects of shared and weak pointers are saved once each, in a table after the value, so that neither a cycle nor
/// a long chain needs recursion. The table is each object (a tag and a value), then the size of each and then their
/// count, as 32-bit numbers. It is left out if it would be empty.
namespace instep::detail {

/// The objects of the table at the end of `bytes`. Throws `DecodeError` if their sizes do not fit.
[[nodiscard]] std::vector<ByteView> split_object_table(ByteView bytes);

/// Writes what follows the objects.
void end_object_table(ByteWriter& out, const std::vector<std::uint32_t>& sizes);

/// Numbers the objects that a save meets, from 1.
class SharedObjects {
public:
    struct Entry {
        AnyObject object;
        /// It may be a temporary of the user's `save`.
        std::shared_ptr<const void> owner;
    };

    SharedObjects() = default;
    SharedObjects(const SharedObjects&) = delete;
    SharedObjects& operator=(const SharedObjects&) = delete;
    ~SharedObjects();

    /// From the object that holds a `shared_ptr` (0 for the root) to the one that it points at.
    using Link = std::pair<std::uint32_t, std::uint32_t>;

    template <class T>
    [[nodiscard]] std::uint32_t add(const std::shared_ptr<T>& pointer, bool is_owner) {
        const AnyObject object = whole_object<std::remove_const_t<T>>(*pointer);
        std::uint32_t& number = place_of(object);
        if (number == 0) {
            entries_.push_back({object, pointer});
            number = static_cast<std::uint32_t>(entries_.size());
        }
        if (links != nullptr && is_owner) links->emplace_back(holder, number);
        return number;
    }

    /// It grows as the objects themselves are saved.
    [[nodiscard]] std::vector<Entry>& entries() { return entries_; }

    /// If set, it receives every link.
    std::vector<Link>* links = nullptr;
    std::uint32_t holder = 0;

private:
    [[nodiscard]] std::uint32_t& place_of(AnyObject object);

    std::vector<Entry> entries_;
    /// An open-addressed table of numbers, by address. A map that allocates for each entry would take most of a save.
    std::vector<std::uint32_t> numbers_;
};

/// An object of the table that is being loaded.
struct SharedSlot {
    ByteView bytes;
    /// Null until a pointer to it is read.
    const Family::Member* member = nullptr;
    std::shared_ptr<void> object;
    /// False until `load_and_construct` has constructed it.
    bool is_made = false;
    bool is_owned = false;
};

struct LoadedObjects {
    explicit LoadedObjects(ByteView value) : bytes{value} {}
    LoadedObjects(const LoadedObjects&) = delete;
    LoadedObjects& operator=(const LoadedObjects&) = delete;
    ~LoadedObjects();

    /// The whole value, with the table at its end.
    ByteView bytes;
    /// Empty until the first pointer is read, and again once all is loaded.
    std::vector<SharedSlot> slots;
    /// Objects that are made, and wait to be loaded.
    std::vector<SharedSlot*> waiting;
};

}  // namespace instep::detail
