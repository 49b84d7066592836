#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <instep/desync/virtual_match.hpp>

#include "seeded_random.hpp"

namespace instep::test {

/// Eight bytes of state and two of input: as near to no game as one can be that still depends on every input.
struct Trivial {
    static constexpr std::string_view name = "trivial";
    static constexpr int version = 1;
    using Input = Keys<Key::w, Key::a, Key::s, Key::d>;

    std::uint64_t sum = 0;

    void step(Step<Input>& step) {
        for (const auto& player : step.players()) sum = sum * 31 + (player.is_down(Key::w) ? 1 : 0);
    }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(sum));
    }
};

/// All that one client of a virtual match received, 50 ms from its server. Playing it into a fresh session runs the
/// client's code and nothing else, so that code can be timed and its allocations counted.
class SessionTape {
public:
    SessionTape(std::size_t players, Duration length) : seed_{players} {
        const LinkProfile link{.round_trip = std::chrono::milliseconds{100}};
        AnyVirtualMatch match{rules_, {.clients = players - 1, .link = link, .match = {.players = players}}};
        const auto keep = [&](ByteView bytes, LocalTime now) {
            slices_.push_back({now, {bytes.begin(), bytes.end()}});
        };
        match.run_for(std::chrono::milliseconds{1});  // The others draw their keys first.
        seed_keys(seed_);
        match.add_client({.session = options_, .clock_start = LocalTime{}, .clock_speed = 1, .tap = keep});
        match.run_for(length);
    }

    class Player : private SessionHost {
    public:
        explicit Player(const SessionTape& tape)
            : tape_{tape}, session_{*tape.rules_, tape.options_with_same_keys(), *this} {
            session_.advance({});
            session_.opened(1, {});
        }

        /// Plays on to `end`, with a view after each turn that arrives.
        void play_until(LocalTime end) {
            for (; next_ < tape_.slices_.size() && tape_.slices_[next_].arrival < end; ++next_) {
                const Slice& slice = tape_.slices_[next_];
                run_until(slice.arrival);
                session_.receive(1, slice.bytes, now_ = slice.arrival);
                run_until(now_);
                shown_ = View<Trivial>{session_.update(now_)}.tick;
            }
        }

        [[nodiscard]] const Session& session() const { return session_; }
        [[nodiscard]] Tick shown() const { return shown_; }

    private:
        void run_until(LocalTime time) {
            for (LocalTime due; (due = session_.next_deadline()) <= time;) session_.advance(now_ = std::max(now_, due));
        }

        void open(ConnectionId /*connection*/) override {}
        std::size_t send(ConnectionId /*connection*/, ByteView bytes) override { return bytes.size(); }
        void close(ConnectionId /*connection*/) override {}
        void run(Job job) override { job(); }

        const SessionTape& tape_;
        Session session_;
        std::size_t next_ = 0;
        LocalTime now_;
        Tick shown_ = 0;
    };

private:
    struct Slice {
        LocalTime arrival;
        Bytes bytes;
    };

    [[nodiscard]] const SessionOptions& options_with_same_keys() const {
        seed_keys(seed_);
        return options_;
    }

    std::uint64_t seed_;
    std::shared_ptr<const Rules> rules_ = make_rules<Trivial>();
    SessionOptions options_{.bot = 1};
    std::vector<Slice> slices_;
};

}  // namespace instep::test
