#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "path.hpp"
#include "value.hpp"

namespace instep {

struct FieldPlace {
    std::string path;
    /// Which part to take at each level. A pointer's object is its part 0.
    std::vector<std::uint32_t> steps;
    Value value;
};

/// An encoded value with its shared objects, seen as a tree. Each object is shown at one of the pointers to it, its
/// *home*: the nearest to the root, preferring owners in containers to other owners, and those to weak pointers.
class Document {
public:
    /// Throws `DecodeError` unless `bytes` fit the layout. Both must outlive the document.
    Document(const Layout& layout, ByteView bytes);

    [[nodiscard]] const Value& root() const { return root_; }
    /// Each as a unique pointer.
    [[nodiscard]] const std::vector<Value>& objects() const { return objects_; }

    /// The object of a shared or weak pointer, if this is its home.
    [[nodiscard]] std::optional<Value> object_at(const Value& pointer) const;
    /// The path of its object's home, or "null".
    [[nodiscard]] std::string target_of(const Value& pointer) const;

    /// Objects that are too far down a chain to have a home. The path of each is `#` and its number.
    [[nodiscard]] const std::vector<std::uint32_t>& far_objects() const { return far_objects_; }

    /// The innermost value that holds a byte. A container's count belongs to the container.
    [[nodiscard]] FieldPlace field_at(const std::byte* wanted) const;

private:
    struct Home {
        /// Null for a far object.
        const std::byte* pointer = nullptr;
        std::string path;
    };
    class Survey;

    std::vector<Value> objects_;
    Value root_;
    std::vector<Home> homes_;
    std::vector<std::uint32_t> far_objects_;
};

/// Calls `visit` with each `External` in `value`, in the order of their bytes.
void for_each_engine(const Value& value, const auto& visit) {
    if (value.type().is_engine()) return visit(value);
    for (Parts parts = value.parts(); !parts.done();) for_each_engine(parts.next(), visit);
}

/// What the hash of a state covers: its snapshot, with each engine's bytes and view left empty.
[[nodiscard]] Bytes hashed_part(const Schema& schema, ByteView snapshot);

/// The hash of a state, from its snapshot. If the state has an engine, throws `DecodeError` unless it fits the schema.
[[nodiscard]] std::uint64_t hash_snapshot(const Schema& schema, ByteView snapshot);

}  // namespace instep
