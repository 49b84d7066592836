#include <instep/client/connect.hpp>

#include <algorithm>
#include <future>
#include <mutex>
#include <vector>

#include "dialled_connections.hpp"
#include "net/event_loop.hpp"
#include "os/clock.hpp"
#include "protocol/text.hpp"
#include "seat_file.hpp"

namespace instep {
namespace {

constexpr std::chrono::seconds stats_interval{1};

/// A plain mutex lets one thread relock it again and again, so catching up would freeze the window, and a frame loop
/// that never sleeps would hold up inputs. Here a waiting thread holds a second mutex, and so is next.
class FairMutex {
public:
    void lock() {
        const std::scoped_lock waiting{next_in_line_};
        held_.lock();
    }
    void unlock() { held_.unlock(); }

private:
    std::mutex next_in_line_;
    std::mutex held_;
};

bool has_returned(const std::shared_future<void>& call) {
    return call.valid() && call.wait_for(Duration{}) == std::future_status::ready;
}

SeatFile seat_file_for(const Rules& rules, const ConnectOptions& options) {
    const SessionOptions& session = options.session;
    const std::string key = quoted(rules.info().identity.name) + to_string(parse_address(options.address)) +
                            quoted(session.match) + quoted(session.name);
    return SeatFile{session.spectate ? std::filesystem::path{} : options.seat_folder, key};
}

SessionOptions reclaiming(SessionOptions options, const SeatFile& seat) {
    if (!options.earlier_secret && seat.secret().size() == std::tuple_size_v<Secret>) {
        std::ranges::copy(seat.secret(), options.earlier_secret.emplace().begin());
    }
    return options;
}

/// Whether the server may still be keeping a seat for a client that ended like this.
bool may_still_have_seat(const ClientReport& report) {
    if (report.status == Status::failed) return false;
    if (report.status == Status::finished) return !report.welcome;
    return report.refusal != Reason::replaced && report.refusal != Reason::seat_lost;
}

}  // namespace

/// The session belongs to whoever holds the mutex, and the sockets, the timer and the seat file to the network thread.
class AnyClient::Thread final : SessionHost {
public:
    Thread(std::shared_ptr<const Rules> rules, ConnectOptions options)
        : rules_{std::move(rules)},
          options_{std::move(options)},
          seat_{seat_file_for(*rules_, options_)},
          connections_{strand_, parse_address(options_.address), connection_handlers()},
          session_{*rules_, reclaiming(options_.session, seat_), *this} {
        strand_.post([this] { advance(); });
        running_ = std::async(std::launch::async, [this] { run_loop(); }).share();
    }

    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;

    ~Thread() override {
        leave();
        running_.wait();
    }

    bool submit(ByteView input) {
        const std::scoped_lock lock{mutex_};
        return session_.submit(input);
    }

    AnyView update() {
        if (has_returned(running_)) running_.get();
        const std::scoped_lock lock{mutex_};
        return session_.update(now());
    }

    ClientReport report() {
        const std::scoped_lock lock{mutex_};
        return make_report();
    }

    void leave() {
        strand_.post([this] { on_network_thread([this] { leave_match(); }); });
    }

    [[nodiscard]] const std::shared_future<void>& running() const { return running_; }

private:
    void run_loop() {
        try {
            loop_.run();
        } catch (...) {
            const std::scoped_lock lock{mutex_};
            ended_ = true;
            timer_.set(never);
            connections_.close_all();
            loop_.finish();
            loop_.run();
            throw;
        }
    }

    DialledConnections::Handlers connection_handlers() {
        return {
            .on_opened = [this](ConnectionId id) { on_network_thread([&] { session_.opened(id, now()); }); },
            .on_bytes =
                [this](ConnectionId id, ByteView bytes, LocalTime arrived) {
                    on_network_thread([&] { session_.receive(id, bytes, in_order(arrived)); });
                },
            .on_closed =
                [this](ConnectionId id, const std::string& cause) {
                    on_network_thread([&] { session_.closed(id, cause, now()); });
                },
            .on_room = [this] { advance(); },
            .on_datagram =
                [this](ByteView datagram, LocalTime arrived) {
                    on_network_thread([&] { session_.receive_datagram(datagram, in_order(arrived)); });
                },
        };
    }

    /// The other thread may have read the clock later, and still have reached the session first.
    LocalTime in_order(LocalTime time) { return latest_ = std::max(latest_, time); }
    LocalTime now() { return in_order(local_now()); }

    void advance() {
        on_network_thread([this] {
            session_.advance(now());
            if (joined_at_ && options_.leave_after && confirmed_tick() - *joined_at_ >= *options_.leave_after) {
                leave_match();
            }
            if (latest_ < next_stats_) return;
            next_stats_ = latest_ + stats_interval;
            options_.listener.on_stats(make_report());
        });
    }

    /// Makes a call that may use the sockets, and acts on what it changed.
    template <class Call>
    void on_network_thread(const Call& call) {
        if (ended_) return;
        const std::scoped_lock lock{mutex_};
        call();
        if (is_final(session_.status())) return end();
        if (session_.welcome()) seat_.keep(session_.secret());
        timer_.set(std::min(session_.next_deadline(), next_stats_));
    }

    void leave_match() {
        left_unheard_ = session_.status() == Status::reconnecting;
        session_.leave();
    }

    void end() {
        ended_ = true;
        timer_.set(never);
        connections_.close_all();
        loop_.finish();
        const ClientReport last = make_report();
        if (!left_unheard_ && !may_still_have_seat(last)) seat_.forget();
        seat_.release();
        if (options_.listener.on_end) options_.listener.on_end(last);
    }

    [[nodiscard]] Tick confirmed_tick() const { return session_.confirmed() ? session_.confirmed()->tick() : 0; }

    ClientReport make_report() {
        const LocalTime time = now();
        return {.status = session_.status(),
                .message = std::string{session_.message()},
                .refusal = session_.refusal(),
                .welcome = session_.welcome(),
                .tick = confirmed_tick(),
                .hash = session_.confirmed_hash(),
                .result = session_.result(),
                .stats = session_.stats(),
                .time = time,
                .match_time = session_.match_time(time),
                .end_cause = session_.end_cause()};
    }

    void open(ConnectionId connection) override { connections_.open(connection, session_.stats().round_trip); }
    void on_accepted(ConnectionId connection) override { connections_.on_accepted(connection); }
    [[nodiscard]] bool may_be_another_server(ConnectionId connection) const override {
        return connections_.is_at_another_address(connection);
    }
    std::size_t send(ConnectionId connection, ByteView bytes) override { return connections_.send(connection, bytes); }
    void close(ConnectionId connection) override { connections_.close(connection); }
    [[nodiscard]] bool carries_datagrams() const override { return true; }
    void send_datagram(ByteView datagram) override { connections_.send_datagram(datagram); }

    void run(Job job) override {
        std::erase_if(jobs_, has_returned);
        jobs_.push_back(std::async(std::launch::async, [this, work = std::move(job)] {
            work();
            strand_.post([this] { advance(); });
        }));
    }

    void on_join(const Welcome& welcome, Tick tick) override {
        joined_at_ = tick;
        if (options_.listener.on_stats) next_stats_ = latest_ + stats_interval;
        if (options_.listener.on_join) options_.listener.on_join(welcome, tick);
    }

    void on_desync(const DesyncNotice& notice) override {
        if (options_.listener.on_desync) options_.listener.on_desync(notice);
    }

    std::shared_ptr<const Rules> rules_;
    ConnectOptions options_;
    SeatFile seat_;

    EventLoop loop_;
    Strand strand_{loop_};
    Timer timer_{strand_, [this] { advance(); }};
    DialledConnections connections_;
    std::vector<std::shared_future<void>> jobs_;  // Destroying one waits for its job.
    std::optional<Tick> joined_at_;
    LocalTime next_stats_ = never;
    bool left_unheard_ = false;
    bool ended_ = false;

    FairMutex mutex_;
    Session session_;
    LocalTime latest_;

    std::shared_future<void> running_;
};

AnyClient::AnyClient(std::shared_ptr<const Rules> rules, ConnectOptions options)
    : thread_{std::make_unique<Thread>(std::move(rules), std::move(options))} {}

AnyClient::AnyClient(AnyClient&& other) noexcept = default;
AnyClient& AnyClient::operator=(AnyClient&& other) noexcept = default;
AnyClient::~AnyClient() = default;

bool AnyClient::submit_encoded(ByteView input) {
    return thread_->submit(input);
}

AnyView AnyClient::update_any() {
    return thread_->update();
}

ClientReport AnyClient::report() {
    return thread_->report();
}

ClientReport AnyClient::wait() {
    thread_->running().get();
    return report();
}

bool AnyClient::wait_for(Duration limit) {
    return thread_->running().wait_for(limit) == std::future_status::ready;
}

ClientReport AnyClient::leave() {
    thread_->leave();
    return wait();
}

}  // namespace instep
