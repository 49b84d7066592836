# These run the compiler themselves, so one native build is enough.
if(NOT UNIX OR CMAKE_CROSSCOMPILING OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
    return()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs COMMAND Python3::Interpreter -B compile_docs.py WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME mistakes
    COMMAND Python3::Interpreter -B -m unittest test_mistakes WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME headers
    COMMAND Python3::Interpreter -B -m unittest test_headers WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(docs mistakes headers PROPERTIES LABELS docs COST 100 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
