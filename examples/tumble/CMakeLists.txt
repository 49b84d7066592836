cmake_minimum_required(VERSION 4.4)
project(tumble CXX)

find_package(instep 0.1 REQUIRED)
find_package(Threads REQUIRED)
find_package(EnTT REQUIRED)
find_package(glm REQUIRED)
find_package(Jolt REQUIRED)

# Jolt's package chooses its definitions by our build type, and they must be those that it was built with.
set(CMAKE_BUILD_TYPE Distribution CACHE STRING "That of the installed Jolt" FORCE)
set(CMAKE_CXX_FLAGS_DISTRIBUTION ${CMAKE_CXX_FLAGS_RELEASE})

add_library(tumble STATIC physics.cpp tumble.cpp)
target_link_libraries(tumble PUBLIC instep::sim EnTT::EnTT glm::glm-header-only PRIVATE Jolt::Jolt)
target_compile_options(tumble PUBLIC $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-ffp-contract=off>)

add_executable(tumble-server server.cpp)
target_link_libraries(tumble-server PRIVATE tumble instep::server)

add_executable(tumble-client client.cpp)
target_link_libraries(tumble-client PRIVATE tumble instep::app)

add_executable(tumble-desync desync.cpp)
target_link_libraries(tumble-desync PRIVATE tumble instep::desync)

enable_testing()
add_test(NAME is_deterministic COMMAND tumble-desync check --ticks 600)
add_test(NAME joins_late COMMAND tumble-desync run --clients 3 --late 1 --ticks 1800 --link wifi)
