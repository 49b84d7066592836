# How Instep declares its libraries, programs and tests. In all of them, USES lists rows of dependencies.cmake.

# Most of a file's time goes on the headers that its neighbours also read. So names must be unique within a target, in
# unnamed namespaces too.
option(INSTEP_UNITY_BUILD "Compile each of Instep's targets as one file, which is quicker from scratch" ON)

# Settings for our own code. All are private, so that none reaches a project that links to us.
function(instep_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        CXX_STANDARD 20 CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${INSTEP_WARNINGS_AS_ERRORS}
        UNITY_BUILD ${INSTEP_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /permissive- /utf-8 /bigobj)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wnon-virtual-dtor -Wno-missing-field-initializers)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE -Wno-restrict) # GCC 12 sees an overlap in "text" + string at -O3.
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage) # It takes a unity build's files for headers.
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX=1)
    endif()
    foreach(dependency IN LISTS ARGN)
        instep_use(${target} PRIVATE ${dependency})
    endforeach()
endfunction()

# instep_library(<name> [PUBLIC <target>...] [PRIVATE <target>...] [USES <dependency>...])
# Makes instep::<name> from the current folder's src/ and include/, and lists it in the property INSTEP_LIBRARIES.
function(instep_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;USES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
    add_library(instep_${name} STATIC ${sources})
    add_library(instep::${name} ALIAS instep_${name})
    set_target_properties(instep_${name} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(instep_${name} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(instep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    instep_configure(instep_${name} ${arg_USES})
    set_property(GLOBAL APPEND PROPERTY INSTEP_LIBRARIES instep_${name})
endfunction()

# instep_program(<name> SOURCES <file>... [LINK <target>...] [USES <dependency>...])
function(instep_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;USES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    instep_configure(${name} ${arg_USES})
endfunction()

# instep_test([LINK <target>...] [USES <dependency>...])
# Makes the Catch2 program <folder>_tests from the current folder's sources, and the CTest test <folder>.
function(instep_test)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LINK;USES")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    instep_program(${folder}_tests SOURCES ${sources} LINK instep_test_main ${arg_LINK} USES ${arg_USES})
    add_test(NAME ${folder} COMMAND ${folder}_tests ${INSTEP_TEST_FILTER} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder} PROPERTIES LABELS unit)
endfunction()

# Adds each subfolder that has a CMakeLists.txt, in alphabetical order.
function(instep_add_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
