#include "agones.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

#include "os/clock.hpp"

namespace instep {
namespace {

constexpr Duration round_period = std::chrono::seconds{2};
constexpr const char* rooms_path = "/v1beta1/counters/rooms";

/// The sidecar writes 64-bit numbers as strings, and may leave out a zero.
std::int64_t count_in(const HttpReply& reply) {
    const auto counter = nlohmann::json::parse(reply.body, nullptr, false);
    const auto field = counter.find("count");
    std::int64_t count = 0;
    if (field != counter.end() && field->is_string()) {
        const auto& digits = field->get_ref<const std::string&>();
        std::from_chars(digits.data(), digits.data() + digits.size(), count);
    }
    return count;
}

}  // namespace

Agones::Agones(const Strand& strand, std::uint16_t port, Log& log)
    : strand_{strand}, sidecar_{"localhost", port}, log_{log}, timer_{strand, [this] { begin_round(); }} {
    timer_.set(local_now());
}

void Agones::drain() {
    draining_ = true;
    if (!call_) timer_.set(local_now());
}

void Agones::shut_down() {
    timer_.set(never);
    shut_down_ = true;
    call({"POST", "/shutdown", "{}"}, [this](const HttpReply&) { end_round(); });
}

void Agones::begin_round() {
    round_began_ = local_now();
    call({"POST", "/health", "{}"}, [this](const HttpReply&) { continue_round(); });
}

void Agones::continue_round() {
    if (draining_) return close_rooms();
    if (reported_ready_) return correct_rooms();
    call({"POST", "/ready", "{}"}, [this](const HttpReply&) {
        reported_ready_ = true;
        log_.info("reported Ready to Agones");
        end_round();
    });
}

void Agones::close_rooms() {
    if (closed_rooms_) return end_round();
    call({"PATCH", rooms_path, R"({"capacity":"0"})"}, [this](const HttpReply&) {
        closed_rooms_ = true;
        end_round();
    });
}

void Agones::correct_rooms() {
    call({"GET", rooms_path, ""}, [this](const HttpReply& counter) {
        const std::int64_t due = rooms_.due(count_in(counter), local_now());
        if (due == 0) return end_round();
        // A difference, since setting the count would undo an allocation made meanwhile.
        const std::string change = json_object({{"countDiff", std::to_string(-due)}});
        call({"PATCH", rooms_path, change}, [this, due](const HttpReply& changed) {
            rooms_.given_back(due);
            // Agones never scales down or upgrades an Allocated server, so an empty one goes back to being Ready.
            if (count_in(changed) != 0 || !rooms_.is_idle()) return end_round();
            reported_ready_ = false;
            continue_round();
        });
    });
}

void Agones::end_round() {
    call_.reset();
    if (!shut_down_) timer_.set(round_began_ + round_period);
}

void Agones::call(const HttpCall::Request& request, Then on_success) {
    auto on_reply = [this, path = request.path, then = std::move(on_success)](const HttpReply& reply) {
        if (reply.status == 200) {
            failing_.erase(path);
            return then(reply);
        }
        if (failing_.insert(path).second) {
            log_.warning("a call to Agones failed", {{"path", path}, {"status", reply.status}, {"reason", reply.body}});
        }
        end_round();
    };
    call_.emplace(strand_, sidecar_, request, std::move(on_reply));
}

}  // namespace instep
