#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <cereal/cereal.hpp>

namespace instep {

/// What a value is, and so how it is encoded. Numbers are little-endian.
enum class TypeKind : std::uint8_t {
    boolean,           ///< One byte, 0 or 1.
    signed_integer,    ///< `size` bytes. Also an enum.
    unsigned_integer,  ///< `size` bytes. Also an enum, or `char`.
    fixed,             ///< `size` bytes, in units of 1/65536.
    floating,          ///< `size` bytes of IEEE 754.
    flags,             ///< `size` bytes, lowest bit first. Members name the bits; their types mean nothing.
    string,            ///< A 32-bit count, then bytes.
    array,             ///< `size` values of the one member.
    sequence,          ///< A 32-bit count, then values of the one member.
    set,               ///< A sequence in the order of its container.
    map,               ///< A 32-bit count, then each key (the first member) and its value (the second).
    optional,          ///< A boolean, then the one member if it is true.
    variant,           ///< One byte that picks a member, then that member.
    structure,         ///< Each member in turn. Those of a pair or a tuple are named "0", "1" and so on.
    unique_pointer,    ///< A 32-bit tag, and unless it is 0, a value of the type that has it.
    shared_pointer,    ///< The 32-bit number of an object in the table that follows the root, from 1. 0 is null.
    weak_pointer,      ///< Likewise.
    record,            ///< A 32-bit count, then for each member a name (a count byte, then bytes), a tag and a value.
    tagged,            ///< Gives the tag `size` to its one member, whose name is that of a registered class or empty.
    count
};

/// The `size` of the structure that holds an `External`: its `checksum`, its `bytes` and an optional `view`.
inline constexpr std::uint32_t engine_mark = 1;

struct SchemaMember {
    std::string name;        ///< Empty except in a structure, flags or a tagged type.
    std::uint32_t type = 0;  ///< An index into `Schema::types`.

    bool operator==(const SchemaMember&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(name), CEREAL_NVP(type));
    }
};

/// The name of an enumerator, or of the type of a variant's alternative.
struct SchemaLabel {
    std::int64_t value = 0;
    std::string name;

    bool operator==(const SchemaLabel&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(value), CEREAL_NVP(name));
    }
};

struct SchemaType {
    TypeKind kind = TypeKind::structure;
    std::uint32_t size = 0;
    /// For an enum with an enumerator named `count`, that value: all others are below it. Otherwise 0.
    std::uint64_t limit = 0;
    std::vector<SchemaMember> members;
    /// They change no byte of a value, so they are left out of `==`, `serialize` and the fingerprint.
    std::vector<SchemaLabel> labels;

    [[nodiscard]] bool is_engine() const { return kind == TypeKind::structure && size == engine_mark; }

    bool operator==(const SchemaType& other) const {
        return kind == other.kind && size == other.size && limit == other.limit && members == other.members;
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(kind), CEREAL_NVP(size), CEREAL_NVP(limit), CEREAL_NVP(members));
    }
};

/// The fields of a type, as plain data. With it, encoded bytes can be read without the C++ type that wrote them.
struct Schema {
    /// In depth-first order from the root. A member refers to an earlier entry only where a struct contains itself.
    /// Then the same for each tagged type, in the order of their tags.
    std::vector<SchemaType> types;

    [[nodiscard]] const SchemaType& root() const { return types.front(); }
    [[nodiscard]] const SchemaType& type_of(const SchemaMember& member) const { return types[member.type]; }

    /// Throws `DecodeError` unless every index is in range and every type has the size and members that its kind needs.
    void validate() const;

    [[nodiscard]] bool has_engine() const;

    bool operator==(const Schema&) const = default;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(types));
    }
};

}  // namespace instep
