#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <instep/sim/detail/byte_io.hpp>
#include <instep/sim/detail/schema.hpp>

/// Encoded bytes, read through a schema instead of a C++ type. Both may come from a stranger.
namespace instep {

class Layout;
class Parts;

/// One encoded value. It points into its layout and its bytes, which must outlive it.
class Value {
public:
    [[nodiscard]] const Layout& layout() const { return *layout_; }
    [[nodiscard]] const SchemaType& type() const { return *type_; }
    [[nodiscard]] TypeKind kind() const { return type_->kind; }
    [[nodiscard]] ByteView bytes() const { return bytes_; }

    /// The bits of a boolean or a number.
    [[nodiscard]] std::uint64_t as_unsigned() const;
    /// A signed integer, or the raw value of a `Fixed`.
    [[nodiscard]] std::int64_t as_signed() const;
    [[nodiscard]] double as_floating() const;
    [[nodiscard]] std::string_view as_string() const;
    [[nodiscard]] bool flag(std::size_t index) const;
    /// Which member a variant holds.
    [[nodiscard]] std::size_t alternative() const { return std::to_integer<std::size_t>(bytes_.front()); }

    /// The `tagged` type of what a unique pointer holds. Null if that is nothing.
    [[nodiscard]] const SchemaType* tagged() const;

    /// How many elements, entries, members or objects it holds. 0 for a number, a string, flags or a shared pointer.
    [[nodiscard]] std::size_t size() const;
    /// Those values in order. A map gives each key, then its value. A record gives each member as a unique pointer.
    [[nodiscard]] Parts parts() const;
    /// The member of a structure that has this name.
    [[nodiscard]] std::optional<Value> find(std::string_view name) const;

private:
    friend class Layout;

    Value(const Layout& layout, const SchemaType& type, ByteView bytes)
        : layout_{&layout}, type_{&type}, bytes_{bytes} {}

    const Layout* layout_;
    const SchemaType* type_;
    ByteView bytes_;
};

/// A cursor over the values inside another.
class Parts {
public:
    [[nodiscard]] bool done() const { return index_ == count_; }
    /// Needs `!done()`.
    Value next();
    /// Of the member of a record that `next` gave last.
    [[nodiscard]] std::string_view name() const { return name_; }

private:
    friend class Value;

    Parts(const Layout& layout, std::span<const SchemaMember> cycle, std::size_t count, ByteView bytes)
        : layout_{&layout}, cycle_{cycle}, count_{count}, in_{bytes} {}

    const Layout* layout_;
    /// The parts' types repeat in this order. Empty for a record.
    std::span<const SchemaMember> cycle_;
    std::size_t index_ = 0;
    std::size_t count_;
    ByteReader in_;
    std::string_view name_;
};

/// A schema, checked and measured, so that reading through it takes time in proportion to the bytes read.
class Layout {
public:
    /// Throws `DecodeError` unless some C++ type could have this schema. `schema` must outlive the layout.
    explicit Layout(const Schema& schema);
    explicit Layout(Schema&&) = delete;
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;

    [[nodiscard]] const Schema& schema() const { return schema_; }

    /// Throws `DecodeError` unless `bytes` are exactly one value of the root type. Nothing done with the result throws.
    /// `objects` receives the shared objects that follow it, each as a unique pointer.
    [[nodiscard]] Value read(ByteView bytes, std::vector<Value>* objects = nullptr) const;

    /// Null if there is none.
    [[nodiscard]] const SchemaType* find_tagged(std::uint32_t tag) const;
    /// If not, equal bytes are equal values.
    [[nodiscard]] bool may_hold_pointer(const Value& value) const;

private:
    friend class Value;
    friend class Parts;

    struct Extent {
        std::uint64_t least_bytes = 1;
        bool is_constant = false;
    };
    struct Survey;

    void measure(std::uint32_t index, Survey& survey);
    [[nodiscard]] Extent extent_of(const SchemaType& type) const;
    Value take(std::uint32_t index, ByteReader& in, int depth = 0) const;
    Value take_object(ByteReader& in, int depth = 0, bool may_be_null = false) const;
    void skip_contents(const SchemaType& type, ByteReader& in, int depth) const;

    const Schema& schema_;
    std::vector<Extent> extents_;
    std::map<std::uint32_t, const SchemaType*> tagged_;
};

/// Whether it is a container whose encoding starts with a count.
[[nodiscard]] inline bool is_counted(TypeKind kind) {
    return kind == TypeKind::sequence || kind == TypeKind::set || kind == TypeKind::map;
}

[[nodiscard]] inline bool is_shared(TypeKind kind) {
    return kind == TypeKind::shared_pointer || kind == TypeKind::weak_pointer;
}

/// Whether it is a boolean or a number.
[[nodiscard]] inline bool is_scalar(TypeKind kind) {
    return kind < TypeKind::flags;
}

/// Whether the type is an `Rng`.
[[nodiscard]] bool is_generator(const Schema& schema, const SchemaType& type);

/// Writes the lowest `type.size` bytes of `bits`: a boolean, an integer, a `Fixed` or the bits of a float.
void write_number(ByteWriter& out, const SchemaType& type, std::uint64_t bits);

}  // namespace instep
