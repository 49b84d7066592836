#include "answers.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

#include <instep/client/connect.hpp>
#include <instep/common/log.hpp>

#include "protocol/text.hpp"

namespace instep {

std::filesystem::path answers_path(std::string_view game) {
    const std::filesystem::path seats = default_seat_folder();
    return seats.empty() ? seats : seats.parent_path() / path_from_utf8(std::string{game} + ".json");
}

Answers recall_answers(const std::filesystem::path& path) {
    try {
        const auto saved = nlohmann::json::parse(std::ifstream{path, std::ios::binary});
        const Answers answers{saved.value("address", ""), saved.value("match", ""), saved.value("name", "")};
        return is_valid_name(answers.match) && is_valid_name(answers.name) ? answers : Answers{};
    } catch (const std::exception&) {
        return {};
    }
}

void remember_answers(const std::filesystem::path& path, const Answers& answers) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    std::ofstream{path, std::ios::binary}
        << json_object({{"address", answers.address}, {"match", answers.match}, {"name", answers.name}}) << '\n';
}

}  // namespace instep
