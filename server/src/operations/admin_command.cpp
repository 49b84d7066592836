#include "admin_command.hpp"

#include <cstdio>
#include <sstream>

#include <nlohmann/json.hpp>

#include "http.hpp"
#include "os/option_group.hpp"

namespace instep {
namespace {

/// Declares one action's arguments, which become the members of its JSON.
class ActionOptions {
public:
    ActionOptions(CLI::App& admin, AdminCall& call, const std::string& name, const std::string& help)
        : app_{*admin.add_subcommand(name, help)}, call_{call} {
        app_.fallthrough()->callback([&call, name] {
            call.method = name == "list" || name == "bans" ? "GET" : "POST";
            call.path = name == "list" ? "/matches" : '/' + name;
        });
    }

    CLI::Option* text(const std::string& option, const std::string& help) {
        const std::string member = option.substr(option.find_first_not_of('-'));
        return group().text(option, "TEXT", help, [&call = call_, member](const std::string& value) {
            call.arguments.emplace_back(member, value);
        });
    }

    CLI::Option* match() { return text("match", "The match's name"); }

    CLI::Option* client() {
        return group().number<std::uint64_t>(
            "client", 1, UINT64_MAX, "The client's number, as `list` gives it",
            [&call = call_](std::uint64_t number) { call.arguments.emplace_back("client", number); });
    }

    CLI::Option* json(const std::string& member, const std::string& help) {
        return group().text(member, "JSON", help, [&call = call_, member](const std::string& value) {
            if (!nlohmann::json::accept(value)) throw Error{"it is not valid JSON; check how your shell quotes it"};
            call.arguments.emplace_back(member, RawJson{value});
        });
    }

private:
    OptionGroup group() { return {app_, "Options"}; }

    CLI::App& app_;
    AdminCall& call_;
};

}  // namespace

void declare_admin_command(CLI::App& app, AdminCall& call) {
    CLI::App& admin = *app.add_subcommand("admin", "Act on the running server that --admin names");
    admin.fallthrough()->require_subcommand(1);
    const auto action = [&](const char* name, const char* help) { return ActionOptions{admin, call, name, help}; };

    action("list", "List the matches and their clients");
    ActionOptions kick = action("kick", "Remove a client from a match");
    kick.match()->required();
    kick.client()->required();
    kick.text("--reason", "What the player is shown");

    ActionOptions ban = action("ban", "Remove a client, and refuse its ticket's id or else its address from now on");
    CLI::Option* const banned_match = ban.match();
    banned_match->needs(ban.client());
    ban.text("--id", "Ban this player id")->excludes(banned_match);
    ban.text("--address", "Ban this address")->excludes(banned_match);
    ban.text("--reason", "What the player is shown");
    ActionOptions unban = action("unban", "Lift a ban");
    unban.text("--id", "Of this player id");
    unban.text("--address", "Of this address");
    action("bans", "List the bans");

    action("pause", "Stop a match's clock").match()->required();
    action("resume", "Start it again").match()->required();
    action("save", "Write a file that --resume starts from").match()->required();
    action("end", "End a match now").match()->required();
    ActionOptions command = action("command", "Send one of the game's commands into a match");
    command.match()->required();
    command.json("command", "The command")->required();
    action("drain", "Take no new match, and exit when the others have ended");
}

int run_admin_command(const AdminOptions& options, const AdminCall& call) {
    if (!options.listen) throw Error{"say where the server's admin API is, with --admin or --config"};
    Address address = *options.listen;
    if (address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";

    EventLoop loop;
    HttpReply reply;
    const HttpCall request{
        Strand{loop},
        address,
        {call.method, call.path, call.method == "GET" ? "" : json_object(call.arguments), "Bearer " + options.token},
        std::chrono::minutes{1},
        [&](const HttpReply& answer) {
            reply = answer;
            loop.stop();
        }};
    loop.run();

    if (reply.status == 0) throw Error{"the admin API did not answer: " + reply.body};
    const auto json = nlohmann::ordered_json::parse(reply.body, nullptr, false);
    if (const auto error = json.find("error"); error != json.end() && error->is_string()) {
        const auto text = error->get<std::string>();
        throw Error{has_control_character(text) ? quoted(text) : text};
    }
    if (reply.status != 200 || json.is_discarded()) throw Error{to_string(address) + " is not an admin API"};
    std::istringstream lines{json.dump(2)};
    for (std::string line; std::getline(lines, line);) std::puts(escape_control_characters(line).c_str());
    return exit_in_sync;
}

}  // namespace instep
