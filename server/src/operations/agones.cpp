#include "agones.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

#include "os/clock.hpp"

namespace instep {
namespace {

constexpr Duration round_period = std::chrono::seconds{2};
constexpr const char* rooms_path = "/v1beta1/counters/rooms";

constexpr Duration reply_timeout = std::chrono::seconds{2};

/// Empty unless there is a string at that JSON pointer.
std::string text_at(const HttpReply& reply, const std::string& pointer) {
    const auto json = nlohmann::json::parse(reply.body, nullptr, false);
    const nlohmann::json::json_pointer path{pointer};
    return json.contains(path) && json.at(path).is_string() ? json.at(path).get<std::string>() : "";
}

/// The sidecar writes 64-bit numbers as strings, and may leave out a zero.
std::int64_t count_in(const HttpReply& reply, const std::string& counter = "") {
    const std::string digits = text_at(reply, counter + "/count");
    std::int64_t count = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), count);
    return count;
}

/// The sidecar puts `agones.dev/sdk-` before the key.
HttpRequest leaving_label(bool is_leaving) {
    return {"PUT", "/metadata/label", json_object({{"key", "leaving"}, {"value", is_leaving ? "true" : "false"}})};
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
    if (leaving_ != Leaving::no) return continue_leaving();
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
            if (count_in(changed) != 0 || !rooms_.is_idle()) return end_round();
            leaving_ = Leaving::setting_label;
            continue_leaving();
        });
    });
}

void Agones::continue_leaving() {
    const auto then = [this](Leaving next) {
        return [this, next](const HttpReply&) {
            leaving_ = next;
            end_round();
        };
    };
    if (leaving_ == Leaving::setting_label) return call(leaving_label(true), then(Leaving::awaiting_label));
    if (leaving_ == Leaving::removing_label) return call(leaving_label(false), then(Leaving::no));

    // The sidecar applies changes later. Only this path shows what the allocator sees.
    call({"GET", "/gameserver", ""}, [this, then](const HttpReply& server) {
        if (text_at(server, "/object_meta/labels/agones.dev~1sdk-leaving") != "true") return end_round();
        const bool is_empty = count_in(server, "/status/counters/rooms") == 0 && rooms_.is_idle();
        const bool is_allocated = text_at(server, "/status/state") == "Allocated";
        if (leaving_ == Leaving::awaiting_label) {
            // The count that was given back may show later than the label.
            if (!is_empty) return wait_for_count();
            return call({"POST", "/ready", "{}"}, then(Leaving::awaiting_ready));
        }
        if (is_allocated && is_empty) return end_round();
        leaving_ = Leaving::removing_label;
        continue_leaving();
    });
}

/// The counter's own path includes the changes that the sidecar has yet to apply.
void Agones::wait_for_count() {
    call({"GET", rooms_path, ""}, [this](const HttpReply& counter) {
        if (count_in(counter) == 0 && rooms_.is_idle()) return end_round();
        leaving_ = Leaving::removing_label;
        continue_leaving();
    });
}

void Agones::end_round() {
    call_.reset();
    if (!shut_down_) timer_.set(round_began_ + round_period);
}

void Agones::call(const HttpRequest& request, Then on_success) {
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
    call_.emplace(strand_, sidecar_, request, reply_timeout, std::move(on_reply));
}

}  // namespace instep
