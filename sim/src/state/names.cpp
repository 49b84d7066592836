#include <instep/sim/detail/names.hpp>

#include <algorithm>

namespace instep::detail {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_identifier(char letter) {
    const bool is_ascii = static_cast<unsigned char>(letter) < 0x80;
    return !is_ascii || is_digit(letter) || letter == '_' || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

int change_of_depth(char letter) {
    return int{std::string_view{"<({["}.contains(letter)} - int{std::string_view{">)}]"}.contains(letter)};
}

std::vector<std::string> read_names(std::string_view spelling, std::size_t count,
                                    std::string (*name_of)(std::string_view)) {
    spelling = spelling.substr(0, spelling.rfind("NamesEnd"));
    std::vector<std::string> names;
    std::size_t start = std::string_view::npos;
    int depth = 0;
    for (std::size_t place = spelling.find("NamesBegin"); place < spelling.size(); ++place) {
        depth += change_of_depth(spelling[place]);
        if (depth != 0 || spelling[place] != ',') continue;
        if (start != std::string_view::npos) names.push_back(name_of(spelling.substr(start, place - start)));
        start = place + 1;
    }
    return names.size() == count ? names : std::vector<std::string>(count);
}

/// A value with no name ends in a number, as in `(Order)5`.
std::string last_identifier(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(")} ") + 1);
    const std::string name{std::find_if_not(text.rbegin(), text.rend(), is_in_identifier).base(), text.end()};
    return name.empty() || is_digit(name.front()) ? "" : name;
}

/// Drops what compilers spell differently: spaces, keywords before a name, and everything that ends in `::`.
std::string unqualified(std::string_view text) {
    std::string name;
    // Where the latest name began, in each bracket that is open.
    std::vector<std::size_t> starts{0};
    for (std::size_t place = 0; place < text.size(); ++place) {
        const char letter = text[place];
        const bool ends_keyword = letter == ' ' && !name.empty() && is_in_identifier(name.back()) &&
                                  place + 1 < text.size() && change_of_depth(text[place + 1]) >= 0;
        if (letter == ':' || ends_keyword) name.resize(starts.back());
        if (letter == ':' || letter == ' ') continue;
        name += letter;
        if (change_of_depth(letter) > 0) starts.push_back(name.size());
        if (change_of_depth(letter) < 0 && starts.size() > 1) starts.pop_back();
        if (letter == ',') starts.back() = name.size();
    }
    return name;
}

}  // namespace

std::vector<std::string> read_value_names(std::string_view spelling, std::size_t count) {
    return read_names(spelling, count, last_identifier);
}

std::vector<std::string> read_type_names(std::string_view spelling, std::size_t count) {
    return read_names(spelling, count, unqualified);
}

}  // namespace instep::detail
