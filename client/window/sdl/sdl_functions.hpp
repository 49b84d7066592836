#pragma once

#include <SDL.h>

#ifdef __APPLE__
#define INSTEP_IMPORT(name) decltype(&::name) name = &::name
#else
#include "shared_library.hpp"
#endif

namespace instep {

/// What the window calls of SDL2. On macOS the library is linked, since no system has it.
struct SdlFunctions {
#ifndef __APPLE__
    SharedLibrary library{"libSDL2-2.0.so.0", "libsdl2-2.0-0"};
#endif
    INSTEP_IMPORT(SDL_ConvertPixels);
    INSTEP_IMPORT(SDL_CreateWindow);
    INSTEP_IMPORT(SDL_DestroyWindow);
    INSTEP_IMPORT(SDL_GetClipboardText);
    INSTEP_IMPORT(SDL_GetCurrentDisplayMode);
    INSTEP_IMPORT(SDL_GetCurrentVideoDriver);
    INSTEP_IMPORT(SDL_GetDisplayUsableBounds);
    INSTEP_IMPORT(SDL_GetError);
    INSTEP_IMPORT(SDL_GetWindowDisplayIndex);
    INSTEP_IMPORT(SDL_GetWindowFlags);
    INSTEP_IMPORT(SDL_GetWindowSize);
    INSTEP_IMPORT(SDL_GetWindowSurface);
    INSTEP_IMPORT(SDL_InitSubSystem);
    INSTEP_IMPORT(SDL_PollEvent);
    INSTEP_IMPORT(SDL_QuitSubSystem);
    INSTEP_IMPORT(SDL_SetHint);
    INSTEP_IMPORT(SDL_SetWindowTitle);
    INSTEP_IMPORT(SDL_StartTextInput);
    INSTEP_IMPORT(SDL_StopTextInput);
    INSTEP_IMPORT(SDL_UpdateWindowSurface);
    INSTEP_IMPORT(SDL_free);
};

}  // namespace instep
