cmake_minimum_required(VERSION 4.4)
project(skirmish CXX)

find_package(instep 0.1 REQUIRED)
find_package(SDL2 2.0.22 REQUIRED)

add_library(rules STATIC skirmish.cpp)
target_link_libraries(rules PUBLIC instep::sim)

add_executable(skirmish-server server.cpp)
target_link_libraries(skirmish-server PRIVATE rules instep::server)
add_executable(skirmish-client client.cpp)
target_link_libraries(skirmish-client PRIVATE rules instep::offline SDL2::SDL2main SDL2::SDL2)
add_executable(skirmish-desync desync.cpp)
target_link_libraries(skirmish-desync PRIVATE rules instep::desync)
add_executable(orders-test orders_test.cpp)
target_link_libraries(orders-test PRIVATE rules instep::desync)

enable_testing()
add_test(NAME stays_in_sync COMMAND skirmish-desync run --clients 2 --ticks 600 --seed 1 --link lossy)
add_test(NAME no_order_is_lost_or_repeated COMMAND orders-test)
