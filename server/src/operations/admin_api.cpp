#include "admin_api.hpp"

#include <map>

#include <nlohmann/json.hpp>

#include "match/current_exception.hpp"
#include "protocol/crypto.hpp"
#include "protocol/text.hpp"
#include "replay/replay_writer.hpp"
#include "value_from_json.hpp"

namespace instep {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_reason_bytes = 256;

/// An `Error` that is not the request's fault, or not in its form.
struct Failure : Error {
    Failure(int http_status, const std::string& text) : Error{text}, status{http_status} {}
    int status;
};

HttpReply json_reply(int status, const Fields& fields) {
    return {status, json_object(fields) + '\n', "application/json"};
}

/// One POST, from its arguments to its reply, which may come from any thread. Each step throws `Error`.
class Action : public std::enable_shared_from_this<Action> {
public:
    Action(Services& services, const HttpRequest& request, HttpServer::Respond respond)
        : services_{services}, request_{request}, respond_{std::move(respond)} {}

    void read_arguments(const std::vector<std::string>& known) {
        arguments_ = request_.body.empty() ? Json::object() : Json::parse(request_.body, nullptr, false);
        if (!arguments_.is_object()) throw Error{"expected a JSON object"};
        for (const auto& [name, value] : arguments_.items()) {
            if (std::ranges::count(known, name) == 0) throw Error{"this action takes no " + quoted(name)};
        }
    }

    void kick() {
        in_match([client = client(), reason = reason()](Match& match) { match.kick(client, reason); });
    }
    void pause() {
        in_match([](Match& match) { match.set_paused(true); });
    }
    void resume() {
        in_match([](Match& match) { match.set_paused(false); });
    }
    void end() { in_match(&Match::end); }

    void command() {
        const std::optional<Schema>& schema = services_.rules->info().command;
        if (!schema) throw Error{"this game takes no commands"};
        if (!arguments_.contains("command")) throw Error{R"("command" is missing)"};
        Bytes encoded = value_from_json(*schema, arguments_["command"], "command");
        in_match([encoded = std::move(encoded)](Match& match) { match.send_command(encoded); });
    }

    void save() {
        auto saved = std::make_shared<SavedMatch>();
        in_match([saved](const Match& match) { *saved = match.save(); },
                 [saved](Action& self) { self.on_disk([saved](Action& action) { action.write_save(*saved); }); });
    }

    void ban() {
        if (!arguments_.contains("match")) return enforce(named_ban());
        auto ban = std::make_shared<Ban>(Ban{.reason = reason()});
        const auto identify = [ban, number = client()](const Match& match) {
            const std::vector<ClientInfo> clients = match.clients();
            const auto found = std::ranges::find(clients, number, &ClientInfo::number);
            if (found == clients.end()) throw Error{"the match has no client number " + std::to_string(number)};
            found->id.empty() ? ban->address = found->origin : ban->id = found->id;
        };
        in_match(identify, [ban](Action& self) { self.enforce(*ban); });
    }

    void unban() {
        const Ban ban = named_ban();
        if (!services_.bans.remove(ban)) throw Failure{404, "there is no such ban"};
        store_bans(ban);
    }

    void succeed(const Fields& result = {}) const { finish(200, result); }

    /// Runs `step`, and replies with whatever it throws. An exception that is no `Failure` gives `status`.
    void attempt(int status, const std::function<void(Action&)>& step) {
        try {
            step(*this);
        } catch (const Failure& failure) {
            finish(failure.status, {{"error", failure.what()}});
        } catch (...) {
            finish(status, {{"error", describe_current_exception()}});
        }
    }

private:
    using Step = std::function<void(Action&)>;

    [[nodiscard]] std::string text(const char* name, std::size_t max_bytes) const {
        const auto found = arguments_.find(name);
        if (found == arguments_.end()) return {};
        if (!found->is_string() || found->get_ref<const std::string&>().size() > max_bytes) {
            throw Error{quoted(name) + " must be text of at most " + std::to_string(max_bytes) + " bytes"};
        }
        return found->get<std::string>();
    }

    [[nodiscard]] std::string reason() const { return text("reason", max_reason_bytes); }

    [[nodiscard]] std::uint64_t client() const {
        const auto found = arguments_.find("client");
        if (found == arguments_.end() || !found->is_number_unsigned()) {
            throw Error{R"("client" must be a client's number, as the list of matches gives it)"};
        }
        return found->get<std::uint64_t>();
    }

    [[nodiscard]] Ban named_ban() const {
        Ban ban{text("id", max_name_bytes), text("address", max_name_bytes), reason()};
        if (ban.id.empty() == ban.address.empty()) throw Error{"name either a player's id or an address"};
        if (!ban.address.empty()) ban.address = checked_origin(ban.address);
        return ban;
    }

    void in_match(std::function<void(Match&)> action, Step then = [](const Action& self) { self.succeed(); }) {
        if (!arguments_.contains("match")) throw Error{R"("match" is missing)"};
        const std::string name = text("match", max_name_bytes);
        const auto mailbox = services_.running.find(name);
        if (!mailbox) throw Failure{404, "no match is called " + quoted(name)};
        mailbox->post({std::move(action), [self = shared_from_this(), then = std::move(then)](const auto& failure) {
                           self->attempt(409,
                                         [&](Action& same) { failure ? std::rethrow_exception(failure) : then(same); });
                       }});
    }

    void on_disk(Step step) {
        services_.storage.run([self = shared_from_this(), step = std::move(step)] { self->attempt(500, step); });
    }

    void write_save(const SavedMatch& saved) const {
        NewFile file{services_.options.storage.saves, saved.header.match,
                     "-tick-" + std::to_string(saved.tick) + std::string{replay_extension}};
        file.write_or_discard(encode_saved_match(saved));
        succeed({{"path", path_to_utf8(std::filesystem::absolute(file.path()))}, {"tick", saved.tick}});
    }

    void enforce(const Ban& ban) {
        services_.bans.add(ban);
        const auto kick_banned = [ban](Match& match) {
            for (const ClientInfo& client : match.clients()) {
                if (ban.covers(client.id, client.origin)) match.kick(client.number, ban.message());
            }
        };
        for (const auto& mailbox : services_.running.all())
            mailbox->post({kick_banned, [](const auto& /*failure*/) {}});
        store_bans(ban);
    }

    void store_bans(const Ban& changed) {
        on_disk([changed](const Action& self) {
            self.services_.bans.write_file();
            self.succeed({changed.id.empty() ? Field{"address", changed.address} : Field{"id", changed.id}});
        });
    }

    void finish(int status, const Fields& result) const {
        Fields fields{
            {"action", request_.path}, {"arguments", request_.body}, {"from", request_.host}, {"status", status}};
        fields.insert(fields.end(), result.begin(), result.end());
        // A warning, so that the log has each action unless it is all but off.
        services_.log.write(LogLevel::warning, "admin", fields);
        respond_(json_reply(status, result));
    }

    Services& services_;
    HttpRequest request_;
    HttpServer::Respond respond_;
    Json arguments_;
};

struct Route {
    std::function<void(Action&)> run;
    std::vector<std::string> arguments;
};

}  // namespace

AdminApi::AdminApi(const Strand& strand, Services& services, std::function<void()> drain)
    : services_{services},
      drain_{std::move(drain)},
      http_{strand, services.options.admin.listen.value(),
            [this](const HttpRequest& request, const HttpServer::Respond& respond) { handle(request, respond); }} {
    if (!is_loopback(services.options.admin.listen->host)) {
        services.log.warning("the admin API is plain HTTP: keep it on a private network, or behind a TLS proxy");
    }
}

void AdminApi::handle(const HttpRequest& request, const HttpServer::Respond& respond) {
    // Hashed, so that the time taken does not give away the token's length.
    if (!equal_in_constant_time(sha256({bytes_of(request.authorization)}),
                                sha256({bytes_of("Bearer "), bytes_of(services_.options.admin.token)}))) {
        services_.faults.warning("an admin request had no valid token", {{"from", request.host}});
        return respond(json_reply(401, {{"error", "the token is missing or wrong"}}));
    }
    if (request.method == "GET" && (request.path == "/matches" || request.path == "/bans")) {
        services_.log.info("admin", {{"action", request.path}, {"from", request.host}, {"status", 200}});
        return respond({200, request.path == "/bans" ? services_.bans.to_json() : services_.metrics.matches_json(true),
                        "application/json"});
    }

    const auto drain = [this, strand = http_.strand()](const Action& action) {
        action.succeed();
        strand.post(drain_);  // After the reply, since an idle server stops at once.
    };
    const std::map<std::string, Route> routes{{"/kick", {&Action::kick, {"match", "client", "reason"}}},
                                              {"/ban", {&Action::ban, {"match", "client", "id", "address", "reason"}}},
                                              {"/unban", {&Action::unban, {"id", "address"}}},
                                              {"/pause", {&Action::pause, {"match"}}},
                                              {"/resume", {&Action::resume, {"match"}}},
                                              {"/save", {&Action::save, {"match"}}},
                                              {"/end", {&Action::end, {"match"}}},
                                              {"/command", {&Action::command, {"match", "command"}}},
                                              {"/drain", {drain, {}}}};
    std::make_shared<Action>(services_, request, respond)->attempt(400, [&](Action& action) {
        const auto route = routes.find(request.path);
        if (route == routes.end() || request.method != "POST") {
            std::string known = "GET /matches or /bans, or POST to one of";
            for (const auto& each : routes) known += ' ' + each.first;
            throw Failure{404, known};
        }
        action.read_arguments(route->second.arguments);
        route->second.run(action);
    });
}

}  // namespace instep
