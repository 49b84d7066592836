# The small verifiers that scripts/matrix.sh builds for each platform. They need only sim/: no asio, zlib or Catch2.
cmake_minimum_required(VERSION 4.4)
project(instep LANGUAGES CXX)

set(BUILD_NAME "" CACHE STRING "What the verifiers call this platform")
set(INSTEP_WARNINGS_AS_ERRORS OFF)
add_compile_options(-w) # GCC 12 gives pages of false warnings about its own AVX-512 header.
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

include(GNUInstallDirs)
include(${root}/scripts/cmake/dependencies.cmake)
include(${root}/scripts/cmake/accelerators.cmake)
include(${root}/scripts/cmake/targets.cmake)
add_subdirectory(${root}/sim sim)
add_subdirectory(${root}/arena/rules arena)

# A verifier only steps and hashes, and the tools that read schemas would be a third of its build.
get_target_property(sources instep_sim SOURCES)
list(FILTER sources EXCLUDE REGEX "/(bot|document|fault|labels|migrate|path|schema_changes|settings|state_diff|value|value_text)[.]cpp$")
set_target_properties(instep_sim PROPERTIES SOURCES "${sources}")

add_library(trace OBJECT ${root}/desync/src/check/trace.cpp)
target_include_directories(trace PUBLIC ${root}/desync/include ${root}/tests)
target_compile_definitions(trace INTERFACE "BUILD_NAME=\"${BUILD_NAME}\"")
target_link_libraries(trace PUBLIC instep::sim)
instep_configure(trace)

instep_program(arena-verifier SOURCES arena_verifier.cpp LINK trace instep::arena)
instep_program(broken-verifier SOURCES broken_verifier.cpp ${root}/tests/desync/broken/games/platform_games.cpp LINK trace)
instep_program(maths-verifier SOURCES maths_verifier.cpp LINK trace)
