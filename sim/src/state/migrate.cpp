#include "migrate.hpp"
#include <algorithm>
#include "labels.hpp"
#include "value_text.hpp"

#include <map>
#include <optional>

#include <instep/sim/detail/limits.hpp>
#include <instep/sim/detail/shared_objects.hpp>
#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>

#include "document.hpp"
#include "schema_members.hpp"
#include "value.hpp"

namespace instep {
namespace {

using detail::find_member;
using detail::is_integer;
using detail::key_times;
using detail::keys_of;

using Source = std::optional<Value>;

bool is_list(TypeKind kind) {
    return kind == TypeKind::array || kind == TypeKind::sequence;
}

/// The bits of a boolean or a number as a value of `type`, if that can hold it exactly.
std::optional<std::uint64_t> convert_number(const Value& value, const SchemaType& type) {
    if (value.kind() == type.kind && value.type().size == type.size && type.limit == 0) return value.as_unsigned();
    if (value.kind() == TypeKind::fixed && type.kind == TypeKind::fixed) {
        const std::int64_t raw = value.as_signed();
        if (type.size < sizeof raw && Fixed::saturate(raw).raw() != raw) return std::nullopt;
        return static_cast<std::uint64_t>(raw);
    }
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
    if (type.members.empty() && type.size > 0) return convert_number(value, type).has_value();
    return value.kind() == type.kind;
}

class Migrator {
public:
    Migrator(const Document& old, const Document& defaults, Bytes& buffer, Doubts* doubts)
        : old_{old},
          defaults_{defaults},
          schema_{defaults.root().layout().schema()},
          buffer_{buffer},
          out_{buffer},
          doubts_{doubts} {}

    void write_all() {
        write(schema_.root(), old_.root(), defaults_.root());
        std::vector<std::uint32_t> sizes;
        while (sizes.size() < objects_.size()) {
            const std::size_t start = out_.size();
            write_object(Value{objects_[sizes.size()]});
            sizes.push_back(static_cast<std::uint32_t>(out_.size() - start));
        }
        detail::end_object_table(out_, sizes);
    }

private:
    void write(const SchemaType& type, Source value, const Source& fallback) {
        if (buffer_.size() > max_snapshot_bytes) throw DecodeError{"a migrated value would be over 256 MiB"};
        const std::optional<std::uint64_t> choice = value ? match_choice(type, *value) : std::nullopt;
        if (choice && is_integer(type.kind)) return write_number(out_, type, *choice);
        if (!value || !can_supply(*value, type) || (type.kind == TypeKind::variant && !choice)) {
            if (fallback && !fallback->layout().may_hold_pointer(*fallback)) return out_.bytes(fallback->bytes());
            if (fallback) return write(type, fallback, std::nullopt);
            value.reset();
        }
        switch (type.kind) {
            case TypeKind::structure: return write_structure(type, value, fallback);
            case TypeKind::flags: return write_flags(type, value);
            case TypeKind::unique_pointer:
                return value && new_type_of(*value) != nullptr ? write_object(*value) : out_.number(std::uint32_t{0});
            case TypeKind::shared_pointer:
            case TypeKind::weak_pointer: return out_.number(value ? number_of(*value) : 0);
            case TypeKind::record: return value ? write_record(*value) : out_.number(std::uint32_t{0});
            case TypeKind::string: return value ? out_.bytes(value->bytes()) : out_.number(std::uint32_t{0});
            case TypeKind::variant:
                return write_variant(type, static_cast<std::size_t>(choice.value_or(0)), value, fallback);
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

    /// For a unique pointer. Null if it is null, or if its type no longer exists.
    const SchemaType* new_type_of(const Value& object) {
        const SchemaType* old = object.tagged();
        if (old == nullptr) return nullptr;
        const auto [match, is_new] = matches_.try_emplace(old);
        if (is_new) match->second = match_tagged(*old, schema_);
        if (match->second == nullptr && doubts_ != nullptr)
            doubts_->insert(escape_bytes(member_) + " held a type that no longer exists");
        return match->second;
    }

    void write_object(const Value& object) {
        const SchemaType& tagged = *new_type_of(object);
        out_.number(tagged.size);
        write(schema_.type_of(tagged.members.front()), object.parts().next(), std::nullopt);
    }

    /// Objects are numbered as they are met, as a save numbers them.
    std::uint32_t number_of(const Value& pointer) {
        const Document& source = &pointer.layout() == &old_.root().layout() ? old_ : defaults_;
        if (pointer.as_unsigned() == 0) return 0;
        const Value& object = source.objects()[static_cast<std::size_t>(pointer.as_unsigned() - 1)];
        if (new_type_of(object) == nullptr) return 0;
        const auto [entry, is_new] = numbers_.try_emplace(&object, static_cast<std::uint32_t>(objects_.size() + 1));
        if (is_new) objects_.push_back(object);
        return entry->second;
    }

    /// Only its own `load` knows what a record should hold, so it keeps the members that it has.
    void write_record(const Value& record) {
        const std::size_t place = out_.size();
        std::uint32_t count = 0;
        out_.number(count);
        for (Parts items = record.parts(); !items.done();) {
            const Value item = items.next();
            if (new_type_of(item) == nullptr) continue;
            out_.number(static_cast<std::uint8_t>(items.name().size()));
            out_.bytes(std::as_bytes(std::span{items.name()}));
            write_object(item);
            ++count;
        }
        out_.replace(place, count);
    }

    /// What an enum's value or a variant's index has become. Empty for any other value.
    std::optional<std::uint64_t> match_choice(const SchemaType& type, const Value& value) {
        if (is_integer(type.kind) && is_integer(value.kind()) && !type.labels.empty())
            return match_enumerator(type, value);
        if (type.kind != TypeKind::variant || value.kind() != type.kind) return std::nullopt;
        const std::size_t old = value.alternative();
        if (const auto match = match_alternative(value.layout().schema(), value.type(), old, schema_, type))
            return match;
        add_doubt(value, "alternative " + std::to_string(old));
        return old < type.members.size() ? std::optional{old} : std::nullopt;
    }

    std::optional<std::uint64_t> match_enumerator(const SchemaType& type, const Value& value) {
        const SchemaLabel* old = label_of(value);
        if (const SchemaLabel* label = old != nullptr ? find_label(type, old->name) : nullptr) return label->value;

        const SchemaType& old_type = value.type();
        const auto has_stayed = [&](const SchemaLabel& label) { return std::ranges::count(type.labels, label) > 0; };
        // Without names, only an unchanged `count` shows that nothing was inserted.
        const bool keeps_meaning = old_type.labels.empty()
                                       ? type.limit > 0 && type.limit == old_type.limit
                                       : old == nullptr && std::ranges::all_of(old_type.labels, has_stayed);
        if (!keeps_meaning) add_doubt(value, number_text(value));
        return std::nullopt;
    }

    void add_doubt(const Value& value, const std::string& number) {
        if (doubts_ == nullptr) return;
        const SchemaLabel* label = label_of(value);
        doubts_->insert(escape_bytes(member_) + " was " +
                        (label != nullptr ? escape_bytes(label->name) + ", which no longer exists"
                                          : number + ", for which the file has no name"));
    }

    void write_structure(const SchemaType& type, const Source& value, const Source& fallback) {
        if (!value && is_generator(schema_, type)) {  // All zeros is no generator.
            out_.number(std::uint64_t{0});
            return out_.number(std::uint64_t{1});
        }
        for (const SchemaMember& member : type.members) {
            if (value && member.name == key_times && write_key_times(type, schema_.type_of(member), *value)) continue;
            const std::string_view outer = std::exchange(member_, member.name);
            write(schema_.type_of(member), value ? value->find(member.name) : std::nullopt,
                  fallback ? fallback->find(member.name) : std::nullopt);
            member_ = outer;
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

    void write_variant(const SchemaType& type, std::size_t alternative, const Source& value, const Source& fallback) {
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

    const Document& old_;
    const Document& defaults_;
    std::map<const SchemaType*, const SchemaType*> matches_;
    std::map<const Value*, std::uint32_t> numbers_;
    std::vector<Value> objects_;
    const Schema& schema_;
    const Bytes& buffer_;
    ByteWriter out_;
    Doubts* doubts_;
    /// The name of the innermost member that is being written.
    std::string_view member_ = "a value";
};

}  // namespace

Bytes migrate(const Schema& from, ByteView value, const Schema& to, ByteView defaults, Doubts* doubts) {
    const Layout old_layout{from};
    const Layout layout{to};
    Bytes migrated;
    Migrator{Document{old_layout, value}, Document{layout, defaults}, migrated, doubts}.write_all();
    return migrated;
}

}  // namespace instep
