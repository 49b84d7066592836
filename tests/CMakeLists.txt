# Catch2's main is slow to compile, so every test program shares one copy.
add_library(instep_test_main STATIC support/main.cpp)
instep_configure(instep_test_main)
target_include_directories(instep_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# Debian 12 has only Catch2 2, which is one header.
find_package(Catch2 3 QUIET)
find_path(INSTEP_catch2_INCLUDE_DIR catch2/catch.hpp PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT Catch2_FOUND AND NOT INSTEP_catch2_INCLUDE_DIR)
    instep_download(catch2 catchorg/Catch2 08092139210881f01a34e60c5f2fd6afa0ea4024 source) # 3.16.1
    add_subdirectory(${source} catch2 EXCLUDE_FROM_ALL SYSTEM)
    target_compile_features(Catch2 PUBLIC cxx_std_23) # With less, it cannot print a string_view or a byte.
endif()
if(Catch2_FOUND OR NOT INSTEP_catch2_INCLUDE_DIR)
    target_link_libraries(instep_test_main PUBLIC Catch2::Catch2)
else()
    instep_use(instep_test_main PUBLIC catch2)
endif()
# Clang warns of Catch2's __COUNTER__ and cereal's std::aligned_storage, where the tests use them.
target_compile_options(instep_test_main PUBLIC
    $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions -Wno-deprecated-declarations>)
if(NOT MSVC)
    # Unoptimised, it has 24,000 sections, on which MinGW's linker spends ten seconds for each program.
    target_compile_options(instep_test_main PRIVATE $<IF:$<BOOL:${MINGW}>,-O1,-O0>)
endif()

# Tests are optimised less than the libraries, to compile sooner.
set(optimise_less $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
instep_precompile(instep_test_headers support/catch.hpp)
target_link_libraries(instep_test_headers PRIVATE instep_test_main)
target_compile_options(instep_test_headers PRIVATE ${optimise_less})

# instep_test(<name> <folder> <library>...)
# Makes the Catch2 program <name>_tests from a folder's sources, and the CTest test <name>.
function(instep_test name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    instep_program(${name}_tests SOURCES ${sources} LINK instep_test_main ${ARGN})
    instep_use_internals(${name}_tests sim common server client desync)
    instep_use_precompiled(${name}_tests instep_test_headers)
    target_compile_options(${name}_tests PRIVATE ${optimise_less})
    add_test(NAME ${name} COMMAND ${name}_tests ${INSTEP_TEST_FILTER} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS unit)
endfunction()

instep_test(maths      sim/maths         instep::sim)
instep_test(state      sim/state         instep::common)
instep_test(world      sim/world         instep::sim)
instep_test(protocol   common/protocol   instep::protocol)
instep_test(replay     common/replay     instep::common)
instep_test(net        common/net        instep::common)
instep_test(os         common/os         instep::common)
instep_test(match      server/match      instep::desync)
instep_test(lobby      server/lobby      instep::server instep::client)
instep_test(host       server/host       instep::desync instep::offline)
instep_test(session    client/session    instep::desync)
instep_test(allocation client/allocation instep::desync)
instep_test(keys       client/keys       instep::client)
instep_test(connect    client/connect    instep::offline)
instep_test(check      desync/check      instep::desync)
instep_test(broken     desync/broken     instep::desync)
instep_test(netcode    desync/netcode    instep::desync instep::arena)
instep_test(arena      arena/rules       instep::desync instep::arena)
instep_use(host_tests PRIVATE json)
# It replaces libsodium's random source.
target_include_directories(allocation_tests SYSTEM PRIVATE
    $<IF:$<BOOL:${INSTEP_sodium_LIBRARY}>,${INSTEP_sodium_INCLUDE_DIR},${instep_BINARY_DIR}/headers/sodium>)

if(TARGET instep::window)
    instep_test(window     client/window instep::window)
    instep_test(arena_view arena/view    instep::arena_view)
    target_include_directories(window_tests PRIVATE ${PROJECT_SOURCE_DIR}/client/window/src
        ${PROJECT_SOURCE_DIR}/client/window)
    target_include_directories(window_tests SYSTEM PRIVATE $<TARGET_PROPERTY:instep_window,SDL_HEADERS>)
endif()

# instep_symbol_test(<name> <pattern> <library>...)
# Fails if one of the libraries uses a symbol that matches.
function(instep_symbol_test name pattern)
    list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_FILE:\\1>")
    add_test(NAME ${name} COMMAND ${CMAKE_NM} ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS unit FAIL_REGULAR_EXPRESSION "${pattern}")
endfunction()

if(CMAKE_NM)
    # The C library's maths differs between platforms, so the simulation must not call it.
    instep_symbol_test(no_libm
        " U _?(sqrt|cbrt|hypot|a?sinh?|a?cosh?|a?tan[h2]?|sincos|exp2?|log2?|log10|pow|fmod|l?l?round)[fl]?\n"
        instep_sim instep_arena)
    # A browser has no threads or sockets. The last check shows that the pattern finds them where they are used.
    set(io_symbols "4asio|St6thread|__future_base| U _?(pthread_create|pthread_cond_|socket\n)")
    instep_symbol_test(no_io "${io_symbols}" instep_sim instep_protocol instep_session)
    instep_symbol_test(io_in_common "${io_symbols}" instep_common)
    set_tests_properties(io_in_common PROPERTIES WILL_FAIL ON)
endif()

add_subdirectory(bench)
add_subdirectory(e2e)
add_subdirectory(fuzz)
