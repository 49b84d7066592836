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
