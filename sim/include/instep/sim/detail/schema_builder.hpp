#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include <instep/sim/detail/schema.hpp>

namespace instep::detail {

class SchemaBuilder;

/// A type whose values are saved behind a tag that names it: the object of a pointer, or a member of a record.
struct TaggedType {
    using Describe = void (*)(SchemaBuilder&);

    /// Throws `Error` if a member cannot be saved.
    TaggedType(Describe describer, std::string registered_name, std::string type_name);

    Describe describe;
    /// Empty unless it is a registered class.
    std::string name;
    std::string label;
    /// A hash of the name and the fields. It is never 0.
    std::uint32_t tag;
};

/// What a simulation must know of its state's type.
struct StateTraits {
    /// A plain copy might share memory with the original, or skip what loading does.
    bool is_copied_by_loading = false;
    bool has_shared_pointers = false;
    bool has_engine = false;
};

/// A `SchemaType` without its members, as a constant.
struct TypeOutline {
    TypeKind kind = TypeKind::structure;
    std::uint32_t size = 0;
    std::uint64_t limit = 0;
    std::vector<SchemaLabel> (*labels)() = nullptr;
};

/// The part of describing a type that does not depend on the type.
class SchemaBuilder {
public:
    /// `root_name` is for errors.
    explicit SchemaBuilder(bool allows_floats, std::string_view root_name = {});
    ~SchemaBuilder();

    /// Starts a type as the next member of the one that is open. `identity` tells structs apart: if that struct is
    /// open already, the member refers back to it, nothing is opened, and the result is false. Throws `Error` for a
    /// float that is not allowed.
    bool open(std::string_view name, const TypeOutline& outline, const std::type_info* identity = nullptr);
    void close() { open_.pop_back(); }
    void add_flag(std::string_view name);

    /// Throws an `Error` that names the member.
    [[noreturn]] void refuse(std::string_view name, const char* remedy) const;

    /// Finds types that the open pointer or record may hold. It is called only by `finish`.
    using FindTagged = void (*)(std::vector<const TaggedType*>&);
    void add_tagged(FindTagged find) { finders_.push_back(find); }

    /// While this is set, floats are allowed.
    bool is_in_view = false;
    StateTraits traits;

    /// Without the tagged types.
    [[nodiscard]] const Schema& own_types() const { return schema_; }
    [[nodiscard]] Schema finish();

private:
    struct OpenType {
        std::uint32_t index;
        const std::type_info* identity;
    };

    bool allows_floats_;
    std::string root_name_;
    Schema schema_;
    std::vector<OpenType> open_;
    std::vector<FindTagged> finders_;
};

/// Numbers the names from `first`, and leaves out the empty ones.
[[nodiscard]] std::vector<SchemaLabel> make_labels(std::int64_t first, std::vector<std::string> names);

}  // namespace instep::detail
