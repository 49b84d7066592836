# Builds self-contained Windows programs with MinGW-w64, and runs their tests under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)

set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Debian has no libsodium for MinGW. `scripts/setup windows` unpacks its source package, in place of a download.
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../build/sources/libsodium)
    set(FETCHCONTENT_SOURCE_DIR_INSTEP_SODIUM ${CMAKE_CURRENT_LIST_DIR}/../../build/sources/libsodium CACHE PATH "")
endif()
