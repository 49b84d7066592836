#include "shrink.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <limits>

#include <fmt/format.h>

#include <instep/sim/detail/turn.hpp>

#include "state/value_text.hpp"

namespace instep::detail {
namespace {

using Clock = std::chrono::steady_clock;
using Seats = std::bitset<max_seats>;

/// Removing ticks in bulk is given up once this many stretches of one length are all needed.
constexpr std::size_t most_needed_stretches = 6;
constexpr std::size_t most_entries_listed = 20;

struct Event {
    std::size_t turn;
    TurnEntry entry;
};

/// A match as a list that can be edited. Its payloads point into the turns that it was read from.
struct Script {
    std::size_t length = 0;
    std::vector<Event> events;
};

Script script_of(const MatchInputs& inputs) {
    Script script{inputs.turns.size()};
    for (std::size_t turn = 0; turn < script.length; ++turn) {
        for (TurnReader reader{inputs.turns[turn]}; const auto entry = reader.next();)
            script.events.push_back({turn, *entry});
    }
    return script;
}

/// Leaves out what no longer makes sense, such as the input of a player who has not joined.
std::vector<Bytes> turns_of(const Script& script, Seats seated) {
    std::vector<Bytes> turns(script.length);
    for (const auto& [turn, entry] : script.events) {
        if (turn >= script.length) continue;
        if (entry.kind != EntryKind::command) {
            if (seated[entry.seat] == (entry.kind == EntryKind::join)) continue;
            seated[entry.seat] = entry.kind != EntryKind::leave;
        }
        add_entry(turns[turn], entry);
    }
    return turns;
}

Seats seats_at_start(const Rules& rules, const MatchInputs& inputs) {
    const auto simulation = inputs.start(rules);
    Seats seats;
    for (Seat seat = 0; seat < max_seats; ++seat) seats[seat] = simulation->is_seated(seat);
    return seats;
}

/// Inputs go with their ticks. Joins, leaves and commands move to the tick after.
Script without_turns(Script script, std::size_t first, std::size_t end) {
    std::erase_if(script.events, [&](const Event& event) {
        return event.turn >= first && event.turn < end && event.entry.kind == EntryKind::input;
    });
    for (Event& event : script.events) {
        if (event.turn > first) event.turn = std::max(event.turn, end) - (end - first);
    }
    script.length -= end - first;
    return script;
}

class Shrinker {
public:
    Shrinker(const GameUnderTest& game, const Finding& failure, const CheckOptions& options, std::chrono::seconds time)
        : game_{game},
          options_{.wait_for_clock = options.wait_for_clock, .own_tool = options.own_tool},
          progress_{options.on_progress},
          filter_{failure.thrown ? "plain" : failure.verdict.divergence->check},
          kind_{failure.kind()},
          time_{time} {
        if (filter_.only == "build") options_.against = {options.against.at(failure.builds.size() - 1)};
        accept(failure);
    }

    Shrunk run() && {
        if (!best_.snapshot.empty()) try_new_match();
        do {
            has_shrunk_ = false;
            remove_stretches([&] { return script_.length; },
                             [&](std::size_t first, std::size_t end) { return without_turns(script_, first, end); },
                             most_needed_stretches);
            remove_players();
            remove_stretches([&] { return script_.events.size(); },
                             [&](std::size_t first, std::size_t end) { return without_events(first, end); },
                             std::numeric_limits<std::size_t>::max());
            merge_players();
            shorten_waits();
            simplify_inputs();
        } while (has_shrunk_ && !is_out_of_time_);
        return {std::move(best_), !is_out_of_time_};
    }

private:
    void accept(Finding finding) {
        best_ = std::move(finding.inputs);
        seated_ = seats_at_start(*game_.rules, best_);
        // Where a late run joins depends on the length, and a crash has no known tick.
        const auto& divergence = finding.verdict.divergence;
        if (!divergence || (divergence->is_tick_exact && divergence->check != "joined")) {
            const Tick last = divergence ? divergence->tick : finding.thrown->tick();
            best_.turns.resize(static_cast<std::size_t>(last - best_.start(*game_.rules)->tick()));
        }
        script_ = script_of(best_);
        has_shrunk_ = true;
    }

    bool attempt(MatchInputs inputs) {
        progress_(std::chrono::duration<double>{Clock::now() - start_} / time_);
        Finding finding = examine(game_, std::move(inputs), options_, filter_);
        if (finding.kind() != kind_) return false;
        accept(std::move(finding));
        return true;
    }

    bool attempt(const Script& script) {
        is_out_of_time_ = Clock::now() - start_ > time_;
        return !is_out_of_time_ &&
               attempt({.header = best_.header, .snapshot = best_.snapshot, .turns = turns_of(script, seated_)});
    }

    void try_new_match() {
        try {
            attempt(from_tick_zero(*game_.rules, best_));
        } catch (const GameThrew&) {  // NOLINT(bugprone-empty-catch): the match goes on from its snapshot
        }
    }

    /// Delta debugging: tries to remove everything, then each half, each quarter and so on.
    void remove_stretches(const auto& count, const auto& without, std::size_t most_needed) {
        for (std::size_t length = std::bit_ceil(count()); length > 0; length /= 2) {
            for (std::size_t needed = 0; needed * length < count();) {
                if (attempt(without(needed * length, std::min((needed + 1) * length, count())))) continue;
                if (++needed > most_needed || is_out_of_time_) return;
            }
        }
    }

    [[nodiscard]] Script without_events(std::size_t first, std::size_t end) const {
        Script script = script_;
        script.events.erase(script.events.begin() + static_cast<std::ptrdiff_t>(first),
                            script.events.begin() + static_cast<std::ptrdiff_t>(end));
        return script;
    }

    void remove_players() {
        for (Seat seat = max_seats; seat-- > 0;) {
            const auto is_theirs = [&](const Event& event) { return event.entry.seat == seat; };
            if (std::ranges::none_of(script_.events, is_theirs)) continue;
            Script script = script_;
            std::erase_if(script.events, is_theirs);
            attempt(script);
        }
    }

    /// Tries to give each player's inputs to the player of the next seat that has any.
    void merge_players() {
        std::optional<Seat> previous;
        for (Seat seat = 0; seat < max_seats; ++seat) {
            if (std::ranges::none_of(script_.events, [&](const Event& event) { return event.entry.seat == seat; }))
                continue;
            if (previous) {
                Script script = script_;
                for (Event& event : script.events) {
                    if (event.entry.seat == *previous) event.entry.seat = seat;
                }
                attempt(script);
            }
            previous = seat;
        }
    }

    /// Finds by bisection how many of the empty ticks before each event, and before the end, can go.
    void shorten_waits() {
        for (std::size_t next = 0; next <= script_.events.size() && !is_out_of_time_; ++next) {
            const auto remove = [&](std::size_t count) {
                if (next > script_.events.size()) return false;
                const std::size_t first = next > 0 ? script_.events[next - 1].turn + 1 : 0;
                const std::size_t end = next < script_.events.size() ? script_.events[next].turn : script_.length;
                return first + count <= end && attempt(without_turns(script_, first, first + count));
            };
            if (!remove(1)) continue;
            for (std::size_t count = std::bit_floor(script_.length); count > 0; count /= 2) remove(count);
        }
    }

    /// Turns each byte of each input, or else each of its bits, into the neutral input's.
    void simplify_inputs() {
        const ByteView neutral = game_.rules->neutral_input();
        const auto reset = [&](std::size_t index, std::size_t place, std::byte bits) {
            if (index >= script_.events.size()) return;
            const TurnEntry& entry = script_.events[index].entry;
            if (entry.kind != EntryKind::input || entry.payload.size() != neutral.size()) return;
            const std::byte change = (entry.payload[place] ^ neutral[place]) & bits;
            if (change == std::byte{0}) return;
            Bytes payload(entry.payload.begin(), entry.payload.end());
            payload[place] ^= change;
            Script script = script_;
            script.events[index].entry.payload = payload;
            attempt(script);
        };
        for (std::size_t index = 0; index < script_.events.size() && !is_out_of_time_; ++index) {
            for (std::size_t place = 0; place < neutral.size(); ++place) {
                for (const int bits : {0xFF, 0x80, 0x40, 0x20, 0x10, 8, 4, 2, 1})
                    reset(index, place, static_cast<std::byte>(bits));
            }
        }
    }

    const GameUnderTest& game_;
    CheckOptions options_;
    Progress progress_;
    TrialFilter filter_;
    std::string kind_;
    Clock::time_point start_ = Clock::now();
    std::chrono::seconds time_;

    MatchInputs best_;
    Script script_;
    Seats seated_;
    bool has_shrunk_ = false;
    bool is_out_of_time_ = false;
};

}  // namespace

MatchSize size_of(const Rules& rules, const MatchInputs& inputs) {
    Seats seats = seats_at_start(rules, inputs);
    std::size_t count = 0;
    for (const Event& event : script_of(inputs).events) {
        if (event.entry.kind != EntryKind::command) seats[event.entry.seat] = true;
        count += event.entry.kind == EntryKind::input ? 1 : 0;
    }
    return {seats.count(), inputs.turns.size(), count};
}

Shrunk shrink(const GameUnderTest& game, const Finding& failure, const CheckOptions& options,
              std::chrono::seconds time) {
    return Shrinker{game, failure, options, time}.run();
}

void save_test_case(const Rules& rules, const MatchInputs& inputs, const Finding& failure, NewFile file) {
    const bool needs_other_build = failure.verdict.divergence && failure.verdict.divergence->check == "build";
    record(rules, inputs, std::move(file), {.test_case = TestCase{needs_other_build ? failure.builds.back() : ""}});
}

std::string list_entries(const Rules& rules, const MatchInputs& inputs) {
    const Script script = script_of(inputs);
    if (script.events.size() > most_entries_listed) return "";
    const Layout layout{rules.info().input};
    const Tick first_tick = inputs.start(rules)->tick();
    std::string text;
    for (const auto& [turn, entry] : script.events) {
        text += fmt::format("\n  tick {}: ", first_tick + 1 + static_cast<Tick>(turn));
        if (entry.kind != EntryKind::command) text += fmt::format("seat {} ", entry.seat);
        switch (entry.kind) {
            case EntryKind::command:
                text += "command " + summarize(Layout{rules.info().command.value()}.read(entry.payload));
                break;
            case EntryKind::input: text += summarize(layout.read(entry.payload)); break;
            case EntryKind::join: text += "joins"; break;
            case EntryKind::leave: text += "leaves"; break;
            case EntryKind::presence: text += decode<bool>(entry.payload) ? "returns" : "drops"; break;
        }
    }
    return text;
}

}  // namespace instep::detail
