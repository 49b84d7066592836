cmake_minimum_required(VERSION 4.4)
project(instep VERSION 0.1.0 DESCRIPTION "Deterministic lockstep for C++ games" LANGUAGES C CXX)

# Debian's cross compilers, MinGW-w64 among them, are GCC 12. The code keeps to the part of C++23 that they accept.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Instep needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(INSTEP_BUILD_PROGRAMS "Build Arena and its three programs" ${PROJECT_IS_TOP_LEVEL})
option(INSTEP_BUILD_TESTS "Build the tests, which need the programs" ${INSTEP_BUILD_PROGRAMS})
option(INSTEP_INSTALL "Install and package Instep" ${PROJECT_IS_TOP_LEVEL})
option(INSTEP_WARNINGS_AS_ERRORS "Stop the build at a warning in Instep's own code" OFF)

include(GNUInstallDirs)
include(scripts/cmake/dependencies.cmake)

if(PROJECT_IS_TOP_LEVEL)
    include(scripts/cmake/accelerators.cmake)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>) # No folder per configuration.
endif()
include(scripts/cmake/targets.cmake)

add_subdirectory(sim)
add_subdirectory(common)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(desync)

if(INSTEP_BUILD_PROGRAMS)
    add_subdirectory(arena)
endif()

if(INSTEP_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(INSTEP_INSTALL)
    include(scripts/cmake/package.cmake)
endif()
