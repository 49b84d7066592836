#include <instep/sim/keys.hpp>

#include <array>
#include <string>

#include <instep/sim/error.hpp>

namespace instep {

std::string_view key_name(Key key) {
#define INSTEP_NAME(name) #name,
    static constexpr std::array names{INSTEP_KEYS(INSTEP_NAME)};
#undef INSTEP_NAME
    return names.at(static_cast<std::size_t>(key));
}

void detail::fail_on_unbound_key(Key key) {
    throw Error{"Key::" + std::string{key_name(key)} + " is read but not bound: add it to the game's Input"};
}

}  // namespace instep
