# Built only on request, by scripts/bench.sh, since it needs the peers that it compares with.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    instep_program(instep-bench SOURCES ${sources} LINK instep::arena instep::desync box2d enet libfixmath USES asio)
    target_include_directories(instep-bench PRIVATE ..)
    instep_use_internals(instep-bench sim common server client desync)
    instep_use_precompiled(instep-bench instep_standard_headers)

    instep_program(enet-link SOURCES enet_link/main.cpp LINK instep::common enet)
    instep_use_internals(enet-link common)
    add_dependencies(instep-bench enet-link)
    set_target_properties(instep-bench enet-link PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(WIN32 AND TARGET instep::window)
    instep_program(frame_bench SOURCES frames/main_windows.cpp LINK instep::window)
    instep_use_internals(frame_bench common client/window)
    target_include_directories(frame_bench PRIVATE ${PROJECT_SOURCE_DIR}/client/window)
endif()
