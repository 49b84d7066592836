# Arena and its three programs. Like any other game, it sees only Instep's public headers.

add_subdirectory(rules)
instep_program(instep-server SOURCES server.cpp LINK instep::server instep::arena)
instep_program(instep-desync SOURCES desync.cpp LINK instep::desync instep::arena)

if(TARGET instep::app)
    add_subdirectory(view)
    instep_program(instep-client SOURCES client.cpp LINK instep::app instep::arena_view)
    if(WIN32)
        include(windows/client.cmake)
    endif()
endif()

# The compiler's C++ library is newer than most systems', so the programs carry their own.
if(LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
    get_directory_property(programs BUILDSYSTEM_TARGETS)
    set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS -static-libstdc++ -static-libgcc)
endif()
