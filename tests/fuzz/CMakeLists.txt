# Each <name>_fuzzer.cpp is a libFuzzer program. The `fuzz` preset instruments the libraries for them.
if(NOT INSTEP_FUZZ)
    return()
endif()

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    instep_program(${name} SOURCES ${source} entry_points.cpp LINK instep::server instep::client instep::arena)
    target_include_directories(${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/common/src)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
endforeach()
