# Each test_<name>.py is the CTest test e2e_<name>. Programs that only these tests need are declared here.

instep_program(tanks-desync SOURCES games/main.cpp games/with_asserts.cpp LINK instep::desync)
if(NOT MSVC)
    instep_source_options("-O1;-g;-DNDEBUG" games/main.cpp)
    instep_source_options("-O1;-UNDEBUG" games/with_asserts.cpp)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    instep_program(realm SOURCES games/realm.cpp LINK instep::desync)
    instep_source_options(-O0 games/realm.cpp)
endif()

set(Python3_ROOT_DIR /usr) # The system's own sees the system's python3-dissononce.
find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM module)
    string(REGEX REPLACE "^test_" "e2e_" name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${module})
    set_tests_properties(${name} PROPERTIES LABELS e2e TIMEOUT 600 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        ENVIRONMENT INSTEP_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()
# The longest start first.
set_tests_properties(e2e_check e2e_recovery e2e_server_faults e2e_windows PROPERTIES COST 60)

add_subdirectory(docs)
