# Built only on request, by scripts/bench.sh, since it needs the peers that it compares with.
if(NOT CMAKE_CROSSCOMPILING AND TARGET instep::arena)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    instep_program(instep-bench SOURCES ${sources} LINK instep::arena instep::desync box2d libfixmath)
    target_include_directories(instep-bench PRIVATE ..)
    # Compiled apart, so that one suite cannot change what is inlined in another.
    set_target_properties(instep-bench PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
endif()
