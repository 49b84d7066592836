#include "bot.hpp"

#include <bit>
#include <utility>

#include <instep/sim/error.hpp>
#include <instep/sim/fixed.hpp>

namespace instep {
namespace {

constexpr std::uint32_t changes_per_second = 5;
/// A game's `validate` may refuse most values.
constexpr int attempts_per_change = 16;
constexpr std::uint32_t max_elements = 3;
/// Deeper containers stay empty, so that a recursive input ends.
constexpr int max_filled_depth = 4;
/// One press in this many is over within its tick.
constexpr std::uint32_t short_tap_odds = 8;
/// Apart from any stream that a game is likely to seed with the same number.
constexpr std::uint64_t bot_stream = 0xB07;

/// Whether the type begins as `Keys` does.
bool has_keys(const Schema& schema, const SchemaType& type) {
    const auto& members = type.members;
    return members.size() >= 2 && members[0].name == "held" && members[1].name == "pressed" &&
           schema.type_of(members[0]).kind == TypeKind::flags &&
           schema.type_of(members[0]) == schema.type_of(members[1]);
}

/// Writes a value that is like a given one, but for one choice.
class Changer {
public:
    Changer(const Schema& schema, Rng& rng, Bytes& buffer) : schema_{schema}, rng_{rng}, out_{buffer} {}

    void change(const Value& value) {
        if (value.kind() == TypeKind::boolean) return write_number(out_, value.type(), value.as_unsigned() ^ 1U);
        if (value.kind() == TypeKind::record) return change_record(value);
        if (value.kind() != TypeKind::structure && value.kind() != TypeKind::array) return invent(value.type(), 0);

        Parts parts = value.parts();
        std::size_t left = value.size();
        if (has_keys(schema_, value.type())) {
            const Value held = parts.next();
            change_key(held, parts.next());
            left -= 2;
        }
        if (left == 0) return;
        const std::size_t chosen = below(left);
        for (std::size_t index = 0; index < left; ++index) {
            if (index == chosen) {
                change(parts.next());
            } else {
                out_.bytes(parts.next().bytes());
            }
        }
    }

private:
    std::uint32_t below(std::size_t bound) { return rng_.below(static_cast<std::uint32_t>(bound)); }

    void change_record(const Value& record) {
        if (record.size() == 0) return out_.bytes(record.bytes());
        Parts items = record.parts();
        for (std::size_t skipped = below(record.size()); skipped > 0; --skipped) items.next();
        const Value chosen = items.next().parts().next();
        out_.bytes({record.bytes().data(), chosen.bytes().data()});
        change(chosen);
        out_.bytes({std::to_address(chosen.bytes().end()), std::to_address(record.bytes().end())});
    }

    void change_key(const Value& held, const Value& pressed) {
        const std::size_t key = below(held.type().members.size());
        const bool goes_down = !held.flag(key);
        const bool stays_down = goes_down && !rng_.chance(1, short_tap_odds);
        write_flags(held, key, stays_down);
        write_flags(pressed, key, goes_down);
    }

    void write_flags(const Value& flags, std::size_t changed, bool on) {
        for (std::size_t index = 0; index < flags.bytes().size(); ++index) {
            const std::byte mask = index == changed / 8 ? std::byte{1} << (changed % 8) : std::byte{0};
            out_.number(on ? flags.bytes()[index] | mask : flags.bytes()[index] & ~mask);
        }
    }

    /// Mostly small, as an index or a direction is, and sometimes as large as a place on a screen.
    std::int64_t invent_whole(const SchemaType& type) {
        const std::int32_t largest = type.size == 1 ? 100 : 1000;
        const std::int32_t high = rng_.chance(1, 2) ? 3 : largest;
        const bool is_negative = type.kind != TypeKind::unsigned_integer && rng_.chance(1, 4);
        const std::int32_t size = rng_.between(0, high);
        return is_negative ? -size : size;
    }

    std::uint64_t invent_bits(const SchemaType& type) {
        if (type.limit > 0) return below(static_cast<std::size_t>(type.limit));
        const std::int64_t whole = invent_whole(type);
        if (type.kind == TypeKind::fixed) return static_cast<std::uint64_t>(whole * Fixed::raw_one / 4);
        if (type.kind != TypeKind::floating) return static_cast<std::uint64_t>(whole);
        return type.size == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(whole) / 4)
                                          : std::bit_cast<std::uint64_t>(static_cast<double>(whole) / 4);
    }

    void invent(const SchemaType& type, int depth) {
        const std::uint32_t most = depth < max_filled_depth ? max_elements : 0;
        std::span<const SchemaMember> members = type.members;
        std::uint32_t repeats = 1;
        switch (type.kind) {
            case TypeKind::boolean: return write_number(out_, type, below(2));
            case TypeKind::flags:
                for (std::size_t bit = 0; bit < members.size(); bit += 8) {
                    const std::size_t bits_in_byte = std::min<std::size_t>(members.size() - bit, 8);
                    out_.number(static_cast<std::uint8_t>(below(std::size_t{1} << bits_in_byte)));
                }
                return;
            case TypeKind::string:
                out_.number(repeats = below(most + 1));
                for (; repeats > 0; --repeats) out_.number(static_cast<std::uint8_t>('a' + below(26)));
                return;
            case TypeKind::array: repeats = type.size; break;
            case TypeKind::sequence: out_.number(repeats = below(most + 1)); break;
            // Several keys would have to be in the container's order.
            case TypeKind::set:
            case TypeKind::map: out_.number(repeats = below(most > 0 ? 2 : 1)); break;
            case TypeKind::optional: out_.number(static_cast<std::uint8_t>(repeats = below(2))); break;
            case TypeKind::variant: {
                const std::uint32_t alternative = below(members.size());
                out_.number(static_cast<std::uint8_t>(alternative));
                members = members.subspan(alternative, 1);
                break;
            }
            case TypeKind::structure: break;
            case TypeKind::unique_pointer:
            case TypeKind::record: return out_.number(std::uint32_t{0});
            default: return write_number(out_, type, invent_bits(type));
        }
        const int inner_depth = type.kind == TypeKind::structure ? depth : depth + 1;
        for (; repeats > 0; --repeats) {
            for (const SchemaMember& member : members) invent(schema_.type_of(member), inner_depth);
        }
    }

    const Schema& schema_;
    Rng& rng_;
    ByteWriter out_;
};

}  // namespace

Bot::Bot(const Rules& rules, std::uint64_t seed)
    : rules_{&rules}, layout_{std::make_shared<const Layout>(rules.info().input)}, rng_{seed, bot_stream} {
    append(input_, rules.neutral_input());
}

ByteView Bot::next(const AnySimulation& simulation, Seat seat) {
    if (rules_->has_bot()) {
        simulation.play_bot(seat, rng_, input_);
        return input_;
    }
    rules_->guess_input(input_, input_);
    if (rng_.chance(changes_per_second, static_cast<std::uint32_t>(simulation.tick_rate()))) change_input();
    return input_;
}

void Bot::change_input() {
    for (int attempt = 0; attempt < attempts_per_change; ++attempt) {
        Changer{layout_->schema(), rng_, candidate_}.change(layout_->read(input_));
        if (candidate_ == input_ || candidate_.size() > max_input_bytes) continue;
        try {
            rules_->guess_input(candidate_, guess_);
        } catch (const DecodeError&) {
            continue;
        }
        std::swap(input_, candidate_);
        return;
    }
}

}  // namespace instep
