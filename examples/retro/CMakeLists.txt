cmake_minimum_required(VERSION 4.4)
project(retro CXX)

find_package(instep 0.1 REQUIRED)
find_path(LIBRETRO_INCLUDE_DIR libretro.h PATH_SUFFIXES libretro-common REQUIRED)

add_library(retro STATIC core.cpp)
target_include_directories(retro SYSTEM PRIVATE ${LIBRETRO_INCLUDE_DIR})
target_link_libraries(retro PUBLIC instep::sim PRIVATE ${CMAKE_DL_LIBS})

add_executable(retro-server server.cpp)
target_link_libraries(retro-server PRIVATE retro instep::server)

add_executable(retro-client client.cpp)
target_link_libraries(retro-client PRIVATE retro instep::app)

add_executable(retro-desync desync.cpp)
target_link_libraries(retro-desync PRIVATE retro instep::desync)

enable_testing()
add_test(NAME is_deterministic COMMAND retro-desync check --ticks 600)
add_test(NAME joins_late COMMAND retro-desync run --clients 2 --late 1 --ticks 900 --link wifi)
