#include <instep/sim/migrate.hpp>

#include <algorithm>
#include <array>
#include <optional>

#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>
#include <instep/sim/limits.hpp>
#include <instep/sim/value.hpp>
#include <instep/sim/value_text.hpp>

namespace instep {
namespace {

using Source = std::optional<Value>;

constexpr std::string_view added = " was added";
/// A player's count of ticks for each key, in the order of the input's keys.
constexpr std::string_view key_times = "held_for";

bool is_integer(TypeKind kind) {
    return kind == TypeKind::signed_integer || kind == TypeKind::unsigned_integer;
}

bool is_list(TypeKind kind) {
    return kind == TypeKind::array || kind == TypeKind::sequence;
}

const SchemaMember* find_member(const SchemaType& type, const std::string& name) {
    const auto found = std::ranges::find(type.members, name, &SchemaMember::name);
    return found == type.members.end() ? nullptr : &*found;
}

/// The keys of a `Player`'s input. Null for any other type.
const SchemaType* keys_of(const Schema& schema, const SchemaType& player) {
    const SchemaMember* input = find_member(player, "input");
    const SchemaMember* held = input != nullptr ? find_member(schema.type_of(*input), "held") : nullptr;
    return held != nullptr && schema.type_of(*held).kind == TypeKind::flags ? &schema.type_of(*held) : nullptr;
}

/// The bits of a boolean or a number as a value of `type`, if that can hold it exactly.
std::optional<std::uint64_t> convert_number(const Value& value, const SchemaType& type) {
    if (value.kind() == type.kind && value.type().size == type.size && type.limit == 0) return value.as_unsigned();
    if (!is_integer(value.kind()) || !(is_integer(type.kind) || type.kind == TypeKind::fixed)) return std::nullopt;

    const bool is_negative = value.kind() == TypeKind::signed_integer && value.as_signed() < 0;
    const std::uint64_t bits = is_negative ? static_cast<std::uint64_t>(value.as_signed()) : value.as_unsigned();
    const std::uint64_t magnitude = is_negative ? ~bits : bits;
    const unsigned fraction_bits = type.kind == TypeKind::fixed ? Fixed::fraction_bits : 0;
    const unsigned sign_bits = type.kind == TypeKind::unsigned_integer ? 0 : 1;
    const unsigned magnitude_bits = 8 * type.size - fraction_bits - sign_bits;
    if ((is_negative && sign_bits == 0) || (magnitude_bits < 64 && magnitude >> magnitude_bits != 0)) return {};
    if (type.limit > 0 && bits >= type.limit) return std::nullopt;
    return bits << fraction_bits;
}

bool can_supply(const Value& value, const SchemaType& type) {
    if (is_list(type.kind)) return is_list(value.kind());
    if (type.kind == TypeKind::variant) return value.kind() == type.kind && value.alternative() < type.members.size();
    if (type.members.empty() && type.size > 0) return convert_number(value, type).has_value();
    return value.kind() == type.kind;
}

class Migrator {
public:
    Migrator(const Schema& schema, Bytes& buffer) : schema_{schema}, buffer_{buffer}, out_{buffer} {}

    void write(const SchemaType& type, Source value, const Source& fallback) {
        if (buffer_.size() > max_snapshot_bytes) throw DecodeError{"a migrated value would be over 256 MiB"};
        if (!value || !can_supply(*value, type)) {
            if (fallback) return out_.bytes(fallback->bytes());
            value.reset();
        }
        switch (type.kind) {
            case TypeKind::structure: return write_structure(type, value, fallback);
            case TypeKind::flags: return write_flags(type, value);
            case TypeKind::string: return value ? out_.bytes(value->bytes()) : out_.number(std::uint32_t{0});
            case TypeKind::variant: return write_variant(type, value, fallback);
            case TypeKind::array: return write_elements(type, type.size, value, fallback);
            case TypeKind::optional:
                out_.number(static_cast<std::uint8_t>(value ? value->size() : 0));
                return write_elements(type, value ? value->size() : 0, value, fallback);
            case TypeKind::sequence:
            case TypeKind::set:
            case TypeKind::map:
                out_.number(static_cast<std::uint32_t>(value ? value->size() : 0));
                return write_elements(type, value ? value->size() : 0, value, fallback);
            default: return write_number(out_, type, value ? convert_number(*value, type).value_or(0) : 0);
        }
    }

private:
    void write_structure(const SchemaType& type, const Source& value, const Source& fallback) {
        if (!value && is_generator(schema_, type)) {  // All zeros is no generator.
            out_.number(std::uint64_t{0});
            return out_.number(std::uint64_t{1});
        }
        for (const SchemaMember& member : type.members) {
            if (value && member.name == key_times && write_key_times(type, schema_.type_of(member), *value)) continue;
            write(schema_.type_of(member), value ? value->find(member.name) : std::nullopt,
                  fallback ? fallback->find(member.name) : std::nullopt);
        }
    }

    /// Moves each time with its key. False, having written nothing, unless both types are players with keys.
    bool write_key_times(const SchemaType& player, const SchemaType& times, const Value& old_player) {
        const SchemaType* keys = keys_of(schema_, player);
        const SchemaType* old_keys = keys_of(old_player.layout().schema(), old_player.type());
        const Source old_times = old_player.find(key_times);
        if (keys == nullptr || old_keys == nullptr || !old_times || old_times->size() != old_keys->members.size() ||
            times.kind != TypeKind::array || times.size != keys->members.size()) {
            return false;
        }
        for (const SchemaMember& key : keys->members) {
            Source time;
            Parts parts = old_times->parts();
            for (const SchemaMember& old_key : old_keys->members) {
                const Value old_time = parts.next();
                if (old_key.name == key.name) time = old_time;
            }
            write(schema_.type_of(times.members.front()), time, std::nullopt);
        }
        return true;
    }

    void write_flags(const SchemaType& type, const Source& value) {
        Bytes bits(type.size);
        for (std::size_t index = 0; value && index < type.members.size(); ++index) {
            const SchemaMember* old = find_member(value->type(), type.members[index].name);
            if (old != nullptr && value->flag(static_cast<std::size_t>(old - value->type().members.data()))) {
                bits[index / 8] |= std::byte{1} << (index % 8);
            }
        }
        out_.bytes(bits);
    }

    void write_variant(const SchemaType& type, const Source& value, const Source& fallback) {
        const std::size_t alternative = value ? value->alternative() : 0;
        const bool fallback_agrees = fallback && fallback->alternative() == alternative;
        out_.number(static_cast<std::uint8_t>(alternative));
        write(schema_.type_of(type.members[alternative]), value ? Source{value->parts().next()} : std::nullopt,
              fallback_agrees ? Source{fallback->parts().next()} : std::nullopt);
    }

    void write_elements(const SchemaType& type, std::size_t count, const Source& value, const Source& fallback) {
        if (fallback && fallback->bytes().empty()) return;  // However many elements there are, they take no bytes.
        auto values = value ? std::optional{value->parts()} : std::nullopt;
        auto fallbacks = fallback ? std::optional{fallback->parts()} : std::nullopt;
        const auto next = [](std::optional<Parts>& parts) {
            return parts && !parts->done() ? parts->next() : Source{};
        };
        for (; count > 0; --count) {
            for (const SchemaMember& member : type.members)
                write(schema_.type_of(member), next(values), next(fallbacks));
        }
    }

    const Schema& schema_;
    const Bytes& buffer_;
    ByteWriter out_;
};

std::string type_name(const SchemaType& type) {
    constexpr std::array<const char*, static_cast<std::size_t>(TypeKind::count)> names{
        "bool",         "int",    "uint",  "Fixed", "float",       "a set of keys", "a string",
        "an array of ", "a list", "a set", "a map", "an optional", "a variant of ", "a struct"};
    std::string name = names[static_cast<std::size_t>(type.kind)];
    if (type.limit > 0) return "an enum of " + std::to_string(type.limit) + " in " + count_of(type.size, "byte");
    if (is_integer(type.kind) || type.kind == TypeKind::floating) name += std::to_string(8 * type.size);
    if (type.kind == TypeKind::array) name += std::to_string(type.size);
    if (type.kind == TypeKind::variant) name += std::to_string(type.members.size());
    return name;
}

class SchemaComparison {
public:
    SchemaComparison(const Schema& from, const Schema& to) : from_{from}, to_{to}, seen_(to.types.size()) {
        compare(0, 0, "");
    }

    [[nodiscard]] std::vector<std::string> finish() && { return std::move(changes_); }

private:
    void compare(std::uint32_t old_index, std::uint32_t new_index, const std::string& path) {
        if (seen_[new_index]) return;  // A struct that contains itself.
        seen_[new_index] = true;
        const SchemaType& old_type = from_.types[old_index];
        const SchemaType& type = to_.types[new_index];
        if (type_name(old_type) != type_name(type)) {
            changes_.push_back(path + " was " + type_name(old_type) + " and is " + type_name(type));
        }
        if (old_type.kind != type.kind) return;
        if (type.kind == TypeKind::structure || type.kind == TypeKind::flags) {
            return compare_by_name(old_type, type, path.empty() || path == "game" ? "" : path + '.');
        }
        for (std::size_t index = 0; index < std::min(old_type.members.size(), type.members.size()); ++index) {
            std::string step = type.kind == TypeKind::optional ? "" : "[]";
            if (type.kind == TypeKind::variant) step = '<' + std::to_string(index) + '>';
            compare(old_type.members[index].type, type.members[index].type, path + step);
        }
    }

    void compare_by_name(const SchemaType& old_type, const SchemaType& type, const std::string& prefix) {
        for (const SchemaMember& member : type.members) {
            // These repeat what is said of the player's input.
            if (keys_of(to_, type) != nullptr && (member.name == key_times || member.name == "previous")) continue;
            const std::string path = prefix + escape_bytes(member.name);
            const SchemaMember* old = find_member(old_type, member.name);
            if (old == nullptr) {
                changes_.push_back(path + std::string{added});
            } else if (type.kind == TypeKind::structure) {
                compare(old->type, member.type, path);
            }
        }
        for (const SchemaMember& old : old_type.members) {
            if (find_member(type, old.name) == nullptr) {
                changes_.push_back(prefix + escape_bytes(old.name) + " was removed");
            }
        }
    }

    const Schema& from_;
    const Schema& to_;
    std::vector<bool> seen_;
    std::vector<std::string> changes_;
};

}  // namespace

Bytes migrate(const Schema& from, ByteView value, const Schema& to, ByteView defaults) {
    const Layout old_layout{from};
    const Layout layout{to};
    Bytes migrated;
    Migrator{to, migrated}.write(to.root(), old_layout.read(value), layout.read(defaults));
    return migrated;
}

std::vector<std::string> schema_changes(const Schema& from, const Schema& to) {
    const Layout old_layout{from};  // These refuse a malformed schema.
    const Layout layout{to};
    std::vector<std::string> changes = SchemaComparison{from, to}.finish();
    if (changes.empty() && from != to) changes.emplace_back("the fields are in another order");
    return changes;
}

bool is_addition(const std::string& change) {
    return change.ends_with(added);
}

}  // namespace instep
