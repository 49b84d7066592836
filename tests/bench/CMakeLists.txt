# Built only on request, by scripts/bench.sh, since it needs the peers that it compares with.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    instep_program(instep-bench SOURCES ${sources} LINK instep::arena instep::desync box2d enet libfixmath USES asio)
    target_include_directories(instep-bench PRIVATE .. ${PROJECT_SOURCE_DIR}/common/src ${PROJECT_SOURCE_DIR}/server/src)
    # Compiled apart, so that one suite cannot change what is inlined in another.
    set_target_properties(instep-bench PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
endif()
