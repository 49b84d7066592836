#include "value.hpp"

#include <algorithm>
#include <bit>

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/shared_objects.hpp>
#include <instep/sim/error.hpp>

namespace instep {
namespace {

constexpr std::size_t count_bytes = sizeof(std::uint32_t);

/// Types within types, and values within values. They bound the stack.
constexpr std::size_t max_type_depth = 64;
constexpr int max_value_depth = 8 * max_pointer_nesting;
/// Members that take no bytes still take time to walk, so their number is bounded too.
constexpr std::size_t max_empty_members = 1024;

const SchemaType object_type{TypeKind::unique_pointer};

std::string_view take_name(ByteReader& in) {
    const ByteView name = in.bytes(in.number<std::uint8_t>());
    return {reinterpret_cast<const char*>(name.data()), name.size()};
}

}  // namespace

std::uint64_t Value::as_unsigned() const {
    std::uint64_t bits = 0;
    for (std::size_t byte = bytes_.size(); byte > 0; --byte) {
        bits = bits << 8U | std::to_integer<std::uint64_t>(bytes_[byte - 1]);
    }
    return bits;
}

std::int64_t Value::as_signed() const {
    const std::size_t spare_bits = 64 - 8 * bytes_.size();
    return static_cast<std::int64_t>(as_unsigned() << spare_bits) >> spare_bits;
}

double Value::as_floating() const {
    ByteReader in{bytes_};
    return bytes_.size() == sizeof(float) ? in.number<float>() : in.number<double>();
}

std::string_view Value::as_string() const {
    return {reinterpret_cast<const char*>(bytes_.data()) + count_bytes, bytes_.size() - count_bytes};
}

bool Value::flag(std::size_t index) const {
    return (std::to_integer<unsigned>(bytes_[index / 8]) >> (index % 8) & 1U) != 0;
}

const SchemaType* Value::tagged() const {
    return layout_->find_tagged(ByteReader{bytes_}.number<std::uint32_t>());
}

std::size_t Value::size() const {
    if (is_counted(kind()) || kind() == TypeKind::record) return ByteReader{bytes_}.number<std::uint32_t>();
    switch (kind()) {
        case TypeKind::array: return bytes_.empty() ? 0 : type_->size;  // Any number of empty elements is none.
        case TypeKind::optional: return std::to_integer<std::size_t>(bytes_.front());
        case TypeKind::variant: return 1;
        case TypeKind::unique_pointer: return tagged() != nullptr ? 1 : 0;
        case TypeKind::structure: return type_->members.size();
        default: return 0;
    }
}

Parts Value::parts() const {
    const std::span<const SchemaMember> members = type_->members;
    if (is_counted(kind())) return {*layout_, members, size() * members.size(), bytes_.subspan(count_bytes)};
    if (kind() == TypeKind::optional) return {*layout_, members, size(), bytes_.subspan(1)};
    if (kind() == TypeKind::variant) return {*layout_, members.subspan(alternative(), 1), 1, bytes_.subspan(1)};
    if (kind() == TypeKind::record) return {*layout_, {}, size(), bytes_.subspan(count_bytes)};
    if (kind() == TypeKind::unique_pointer && size() > 0)
        return {*layout_, tagged()->members, 1, bytes_.subspan(sizeof(std::uint32_t))};
    return {*layout_, members, size(), bytes_};
}

std::optional<Value> Value::find(std::string_view name) const {
    if (kind() != TypeKind::structure) return std::nullopt;
    Parts members = parts();
    for (const SchemaMember& member : type_->members) {
        const Value value = members.next();
        if (member.name == name) return value;
    }
    return std::nullopt;
}

Value Parts::next() {
    if (cycle_.empty()) {
        ++index_;
        name_ = take_name(in_);
        return layout_->take_object(in_);
    }
    const std::size_t place = index_ < cycle_.size() ? index_ : index_ % cycle_.size();
    ++index_;
    return layout_->take(cycle_[place].type, in_);
}

struct Layout::Survey {
    /// From the root down to the type being measured.
    std::vector<std::uint32_t> open;
    std::uint32_t measured = 0;
    std::size_t empty_members = 0;
};

Layout::Layout(const Schema& schema) : schema_{schema}, extents_(schema.types.size()) {
    schema.validate();
    Survey survey;
    measure(0, survey);
    while (survey.measured < schema.types.size() && schema.types[survey.measured].kind == TypeKind::tagged) {
        const SchemaType& type = schema.types[survey.measured++];
        if (!tagged_.emplace(type.size, &type).second) throw DecodeError{"a schema has one tag twice"};
        measure(type.members.front().type, survey);
    }
}

const SchemaType* Layout::find_tagged(std::uint32_t tag) const {
    const auto found = tagged_.find(tag);
    return found != tagged_.end() ? found->second : nullptr;
}

bool Layout::may_hold_pointer(const Value& value) const {
    if (tagged_.empty() || value.kind() == TypeKind::string) return false;
    return &value.type() == &object_type ||
           !extents_[static_cast<std::size_t>(&value.type() - schema_.types.data())].is_constant;
}

void Layout::measure(std::uint32_t index, Survey& survey) {
    if (index != survey.measured) {
        // A type may contain itself only inside a container, whose count ends the recursion.
        const auto enclosing = std::ranges::find(survey.open, index);
        const auto has_count = [&](std::uint32_t outer) { return is_counted(schema_.types[outer].kind); };
        if (std::any_of(enclosing, survey.open.end(), has_count)) return;
        throw DecodeError{"a schema is not a tree"};
    }
    if (survey.open.size() == max_type_depth) throw DecodeError{"a schema's types are nested more than 64 deep"};

    const SchemaType& type = schema_.types[index];
    if (type.kind == TypeKind::tagged) throw DecodeError{"a schema has a tagged type within another"};
    ++survey.measured;
    survey.open.push_back(index);
    if (type.kind != TypeKind::flags) {
        for (const SchemaMember& member : type.members) {
            measure(member.type, survey);
            if (type.kind == TypeKind::structure && extents_[member.type].least_bytes == 0) ++survey.empty_members;
        }
    }
    survey.open.pop_back();

    extents_[index] = extent_of(type);
    if (extents_[index].least_bytes > max_snapshot_bytes) throw DecodeError{"a schema's type is over 256 MiB"};
    if (survey.empty_members > max_empty_members) throw DecodeError{"a schema has more than 1,024 empty members"};
}

Layout::Extent Layout::extent_of(const SchemaType& type) const {
    if (is_counted(type.kind) || type.kind == TypeKind::string || type.kind >= TypeKind::unique_pointer)
        return {count_bytes, false};
    if (type.kind == TypeKind::optional || type.kind == TypeKind::variant) return {1, false};
    if (type.kind != TypeKind::array && type.kind != TypeKind::structure) return {type.size, true};

    Extent sum{0, true};
    for (const SchemaMember& member : type.members) {
        sum.least_bytes += extents_[member.type].least_bytes;
        sum.is_constant = sum.is_constant && extents_[member.type].is_constant;
    }
    if (type.kind == TypeKind::array) return {sum.least_bytes * type.size, sum.is_constant || type.size == 0};
    return sum;
}

Value Layout::read(ByteView bytes, std::vector<Value>* objects) const {
    ByteReader in{bytes};
    const Value root = take(0, in);
    if (tagged_.empty()) in.expect_end();
    if (in.rest().empty()) return root;

    const std::vector<ByteView> table = detail::split_object_table(in.rest());
    if (table.front().data() != in.rest().data()) in.expect_end();
    for (const ByteView entry : table) {
        ByteReader object_in{entry};
        const Value object = take_object(object_in);
        object_in.expect_end();
        if (objects != nullptr) objects->push_back(object);
    }
    return root;
}

Value Layout::take_object(ByteReader& in, int depth, bool may_be_null) const {
    const ByteView start = in.rest();
    const auto tag = in.number<std::uint32_t>();
    if (const SchemaType* tagged = find_tagged(tag))
        take(tagged->members.front().type, in, depth);
    else if (tag != 0 || !may_be_null)
        detail::fail_to_decode("a value is of a type that the schema lacks");
    return {*this, object_type, start.first(start.size() - in.rest().size())};
}

Value Layout::take(std::uint32_t index, ByteReader& in, int depth) const {
    const SchemaType& type = schema_.types[index];
    if (extents_[index].is_constant) return {*this, type, in.bytes(extents_[index].least_bytes)};

    if (depth > max_value_depth) detail::fail_to_decode("values are nested too deeply");
    const ByteView start = in.rest();
    skip_contents(type, in, depth + 1);
    return {*this, type, start.first(start.size() - in.rest().size())};
}

void Layout::skip_contents(const SchemaType& type, ByteReader& in, int depth) const {
    if (type.kind == TypeKind::unique_pointer) return static_cast<void>(take_object(in, depth, true));
    if (is_shared(type.kind)) return static_cast<void>(in.bytes(sizeof(std::uint32_t)));
    if (type.kind == TypeKind::record) {
        for (auto left = in.number<std::uint32_t>(); left > 0; --left) {
            take_name(in);
            take_object(in, depth);
        }
        return;
    }

    std::span<const SchemaMember> members = type.members;
    std::uint64_t repeats = type.kind == TypeKind::array ? type.size : 1;
    if (is_counted(type.kind) || type.kind == TypeKind::string) {
        repeats = in.number<std::uint32_t>();
        if (repeats > in.rest().size()) detail::fail_to_decode("a count is larger than the bytes that are left");
    } else if (type.kind == TypeKind::optional) {
        repeats = in.number<std::uint8_t>();
        if (repeats > 1) detail::fail_to_decode("a bool is neither 0 nor 1");
    } else if (type.kind == TypeKind::variant) {
        const std::size_t alternative = in.number<std::uint8_t>();
        if (alternative >= members.size()) detail::fail_to_decode("a variant's index is out of range");
        members = members.subspan(alternative, 1);
    }

    Extent each{type.kind == TypeKind::string ? 1U : 0U, true};
    for (const SchemaMember& member : members) {
        each.least_bytes += extents_[member.type].least_bytes;
        each.is_constant = each.is_constant && extents_[member.type].is_constant;
    }
    if (is_counted(type.kind) && each.least_bytes == 0 && repeats > 1) {
        detail::fail_to_decode("a container holds several empty elements");
    }
    if (each.is_constant) {
        static_cast<void>(in.bytes(repeats * each.least_bytes));
        return;
    }
    for (; repeats > 0; --repeats) {
        for (const SchemaMember& member : members) take(member.type, in, depth);
    }
}

bool is_generator(const Schema& schema, const SchemaType& type) {
    const auto is_word = [&](const SchemaMember& member, std::string_view name) {
        const SchemaType& word = schema.type_of(member);
        return member.name == name && word.kind == TypeKind::unsigned_integer && word.size == sizeof(std::uint64_t);
    };
    return type.kind == TypeKind::structure && type.members.size() == 2 && is_word(type.members[0], "state") &&
           is_word(type.members[1], "increment");
}

void write_number(ByteWriter& out, const SchemaType& type, std::uint64_t bits) {
    const auto encoded = detail::little_endian(std::bit_cast<std::array<std::byte, sizeof bits>>(bits));
    out.bytes(ByteView{encoded}.first(type.size));
}

}  // namespace instep
