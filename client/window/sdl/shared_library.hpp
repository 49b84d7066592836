#pragma once

#include <string>

#include <dlfcn.h>

#include <instep/sim/error.hpp>

namespace instep {

/// A library that is loaded when it is first needed, so that a headless program runs on a machine without it. It stays
/// loaded. Throws `Error` if it or one of its functions is missing.
class SharedLibrary {
public:
    SharedLibrary(const char* file, const char* package) : handle_{dlopen(file, RTLD_NOW)} {
        if (handle_ == nullptr) {
            throw Error{std::string{"a window needs "} + file + ": install it (on Debian, " + package + ")"};
        }
    }

    template <class Function>
    [[nodiscard]] Function* find(const char* name) const {
        void* function = dlsym(handle_, name);
        if (function == nullptr) throw Error{std::string{"a window needs "} + name + ", which its library lacks"};
        return reinterpret_cast<Function*>(function);
    }

private:
    void* handle_;
};

}  // namespace instep

/// Declares a member that is called like the function of the same name, in a class that has a `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define INSTEP_IMPORT(name) decltype(&::name) name = library.find<decltype(::name)>(#name)
