# Catch2's main is slow to compile, so every test program shares one copy.
add_library(instep_test_main STATIC support/main.cpp)
instep_configure(instep_test_main)
target_include_directories(instep_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

find_package(Catch2 3 QUIET)
if(Catch2_FOUND)
    target_link_libraries(instep_test_main PUBLIC Catch2::Catch2)
    target_compile_definitions(instep_test_main PUBLIC INSTEP_CATCH2_V3)
else()
    instep_use(instep_test_main PUBLIC catch2)
endif()
if(NOT MSVC)
    target_compile_options(instep_test_main PRIVATE -O0)
endif()

instep_add_subfolders()
