# What find_package(instep) loads. It gives instep::sim, common, server, client, offline, app, desync and window.

include(CMakeFindDependencyMacro)
find_dependency(Threads)

# Only a program that links instep::window needs it, so a machine that builds servers may lack it.
if(APPLE)
    find_package(SDL2 CONFIG QUIET)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/instep-targets.cmake)
