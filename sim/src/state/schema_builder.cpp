#include <instep/sim/detail/schema_builder.hpp>

#include <algorithm>
#include <map>
#include <set>

#include <instep/sim/detail/encode.hpp>
#include <instep/sim/error.hpp>

namespace instep::detail {
namespace {

/// Enumerators count, so that enums are told apart. The names of types do not, since compilers spell them differently.
std::uint32_t make_tag(const std::string& name, const Schema& schema) {
    Bytes bytes = encode(std::pair{name, schema});
    for (const SchemaType& type : schema.types) {
        if (type.kind != TypeKind::variant) append(bytes, encode(type.labels));
    }
    return std::max(static_cast<std::uint32_t>(hash_bytes(bytes)), std::uint32_t{1});
}

/// A tagged type, and then its own types with their indices counted from 0.
struct Tree {
    SchemaType head;
    Schema schema;

    /// Two C++ types with the same fields share a tag, and keep only the labels that they agree on.
    void merge(const Tree& other) {
        if (head != other.head || schema != other.schema)
            throw Error{"two of the state's types have the same 32-bit tag; rename a member of the newer one"};
        if (head.labels != other.head.labels) head.labels.clear();
        for (std::size_t index = 0; index < schema.types.size(); ++index) {
            if (schema.types[index].labels != other.schema.types[index].labels) schema.types[index].labels.clear();
        }
    }

    void append_to(Schema& whole) && {
        const auto first = static_cast<std::uint32_t>(whole.types.size()) + 1;
        head.members.front().type = first;
        whole.types.push_back(std::move(head));
        for (SchemaType& type : schema.types) {
            for (SchemaMember& member : type.members) member.type += type.kind == TypeKind::flags ? 0 : first;
            whole.types.push_back(std::move(type));
        }
    }
};

}  // namespace

TaggedType::TaggedType(Describe describer, std::string registered_name, std::string type_name)
    : describe{describer}, name{std::move(registered_name)}, label{std::move(type_name)} {
    SchemaBuilder builder{true, label};
    describe(builder);
    tag = make_tag(name, builder.own_types());
}

SchemaBuilder::SchemaBuilder(bool allows_floats, std::string_view root_name)
    : allows_floats_{allows_floats}, root_name_{root_name} {}

SchemaBuilder::~SchemaBuilder() = default;

bool SchemaBuilder::open(std::string_view name, const TypeOutline& outline, const std::type_info* identity) {
    SchemaType type{outline.kind, outline.size, outline.limit};
    if (outline.labels != nullptr) type.labels = outline.labels();
    const bool is_shared = type.kind == TypeKind::shared_pointer || type.kind == TypeKind::weak_pointer;
    if (type.kind == TypeKind::floating && !allows_floats_ && !is_in_view) refuse(name, remedy_for<float>());
    if (is_shared && is_in_view) refuse(name, "an engine's view cannot hold a shared pointer. Use a plain value.");
    traits.has_engine |= type.is_engine();
    traits.has_shared_pointers |= is_shared;
    traits.is_copied_by_loading |= !is_in_view && type.kind >= TypeKind::unique_pointer;

    const auto enclosing = std::ranges::find_if(open_, [&](const OpenType& outer) {
        return identity != nullptr && outer.identity != nullptr && *outer.identity == *identity;
    });
    const bool is_new = enclosing == open_.end();
    const auto index = is_new ? static_cast<std::uint32_t>(schema_.types.size()) : enclosing->index;
    if (!open_.empty()) {
        SchemaType& outer = schema_.types[open_.back().index];
        // As cereal's own text archives name them.
        const bool is_unnamed = name.empty() && outer.kind == TypeKind::structure;
        outer.members.push_back(
            {is_unnamed ? "value" + std::to_string(outer.members.size()) : std::string{name}, index});
    }
    if (is_new) {
        schema_.types.push_back(std::move(type));
        open_.push_back({index, identity});
    }
    return is_new;
}

void SchemaBuilder::add_flag(std::string_view name) {
    schema_.types[open_.back().index].members.push_back({std::string{name}, 0});
}

void SchemaBuilder::refuse(std::string_view name, const char* remedy) const {
    std::string path = root_name_;
    const auto add = [&](std::string_view step) { path.append(path.empty() || step.empty() ? "" : ".").append(step); };
    for (std::size_t depth = 0; depth + 1 < open_.size(); ++depth)
        add(schema_.types[open_[depth].index].members.back().name);
    add(name);
    throw Error{(path.empty() ? "a member that save lists" : path) + " cannot be saved: " + remedy};
}

Schema SchemaBuilder::finish() {
    std::map<std::uint32_t, Tree> trees;
    std::set<const TaggedType*> seen;
    while (!finders_.empty()) {
        std::vector<const TaggedType*> found;
        for (const FindTagged find : std::exchange(finders_, {})) find(found);
        for (const TaggedType* type : found) {
            if (!seen.insert(type).second) continue;
            SchemaBuilder builder{allows_floats_, type->label};
            builder.traits = traits;
            type->describe(builder);
            traits = builder.traits;
            finders_.insert(finders_.end(), builder.finders_.begin(), builder.finders_.end());

            const Tree tree{{TypeKind::tagged, type->tag, 0, {{type->name}}, make_labels(0, {type->label})},
                            std::move(builder.schema_)};
            trees.try_emplace(type->tag, tree).first->second.merge(tree);
        }
    }
    for (auto& [tag, tree] : trees) std::move(tree).append_to(schema_);
    return std::move(schema_);
}

std::vector<SchemaLabel> make_labels(std::int64_t first, std::vector<std::string> names) {
    std::vector<SchemaLabel> labels;
    for (std::int64_t value = first; std::string& name : names) {
        if (!name.empty()) labels.push_back({value, std::move(name)});
        ++value;
    }
    return labels;
}

}  // namespace instep::detail
