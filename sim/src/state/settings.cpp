#include <instep/sim/detail/settings.hpp>

#include <algorithm>

#include <instep/sim/error.hpp>

#include "value.hpp"
#include "value_from_text.hpp"
#include "value_text.hpp"

namespace instep {
namespace {

struct NamedValue {
    std::string name;
    Value value;
};

void collect(const Value& value, const std::string& name, std::vector<NamedValue>& found) {
    const TypeKind kind = value.kind();
    if (kind == TypeKind::structure) {
        Parts parts = value.parts();
        for (const SchemaMember& member : value.type().members) {
            collect(parts.next(), name.empty() ? member.name : name + '.' + member.name, found);
        }
    } else if (kind == TypeKind::array || kind == TypeKind::sequence) {
        Parts parts = value.parts();
        for (std::size_t index = 0; !parts.done(); ++index) {
            collect(parts.next(), name + '[' + std::to_string(index) + ']', found);
        }
    } else if (is_scalar(kind) || kind == TypeKind::string) {
        found.push_back({name, value});
    }
}

std::vector<NamedValue> named_values(const Value& settings) {
    std::vector<NamedValue> found;
    collect(settings, "", found);
    return found;
}

[[noreturn]] void fail_on_name(const Setting& setting, const std::vector<NamedValue>& known) {
    std::string names;
    for (std::size_t index = 0; index < std::min(known.size(), max_names_in_error); ++index) {
        names.append(index > 0 ? ", " : "").append(known[index].name);
    }
    if (known.size() > max_names_in_error) names += ", ...";
    throw Error{"there is no setting named \"" + escape_bytes(setting.name) + "\"; this game has " +
                (known.empty() ? "none" : names)};
}

Bytes with_change(const Layout& layout, const Bytes& settings, const Setting& change) {
    const std::vector<NamedValue> known = named_values(layout.read(settings));
    const auto found = std::ranges::find(known, change.name, &NamedValue::name);
    if (found == known.end()) fail_on_name(change, known);

    const ByteView old = found->value.bytes();
    const auto offset = static_cast<std::size_t>(old.data() - settings.data());
    Bytes changed = settings;
    {
        ByteWriter out{changed, offset};
        write_from_text(out, found->value.type(), {"the setting " + change.name, change.value});
        out.bytes(ByteView{settings}.subspan(offset + old.size()));
    }
    return changed;
}

}  // namespace

Setting parse_setting(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw Error{"write a setting as name=value, not \"" + escape_bytes(assignment) + '"'};
    }
    return {std::string{assignment.substr(0, equals)}, std::string{assignment.substr(equals + 1)}};
}

Bytes make_settings(const Rules& rules, const std::vector<Setting>& changes) {
    return change_settings(rules, rules.default_settings(), changes);
}

Bytes change_settings(const Rules& rules, Bytes settings, const std::vector<Setting>& changes) {
    const Layout layout{rules.info().settings};
    for (const Setting& change : changes) settings = with_change(layout, settings, change);
    try {
        static_cast<void>(rules.start(0, rules.default_tick_rate(), settings));
    } catch (const DecodeError& refusal) {
        throw Error{std::string{"the game refuses these settings: "} + refusal.what()};
    }
    return settings;
}

std::vector<Setting> list_settings(const Schema& schema, ByteView settings) {
    const Layout layout{schema};
    std::vector<Setting> list;
    for (const auto& [name, value] : named_values(layout.read(settings))) {
        list.push_back({name, value.kind() == TypeKind::string ? std::string{value.as_string()} : number_text(value)});
    }
    return list;
}

}  // namespace instep
