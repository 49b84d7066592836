# How Instep declares its libraries and programs. In all of them, USES lists rows of dependencies.cmake.

# Settings for our own code. All are private, so that none reaches a project that links to us.
function(instep_configure target)
    target_compile_features(${target} PUBLIC cxx_std_23)
    set_target_properties(${target} PROPERTIES
        CXX_STANDARD 23 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
        COMPILE_WARNING_AS_ERROR ${INSTEP_WARNINGS_AS_ERRORS})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /permissive- /utf-8 /bigobj)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor> -Wno-missing-field-initializers)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # Its optimiser sees overlaps and overruns that cannot happen in "text" + string.
        target_compile_options(${target} PRIVATE -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow
            -Wno-stringop-overread)
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX=1)
    endif()
    foreach(dependency IN LISTS ARGN)
        instep_use(${target} PRIVATE ${dependency})
    endforeach()
endfunction()

# Most of a file's compile time goes on the same standard headers, so targets share precompiled copies. Not with Visual
# Studio, which shares one only between targets with the very same definitions.
#
# Makes a target that holds nothing but the standard headers and any more that are given.
function(instep_precompile name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    instep_configure(${name} cereal)
    target_precompile_headers(${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/precompiled.hpp ${ARGN})
endfunction()

function(instep_use_precompiled target name)
    if(NOT MSVC)
        target_precompile_headers(${target} REUSE_FROM ${name})
    endif()
endfunction()

instep_precompile(instep_standard_headers)

# Compiles some of the current folder's sources with more options, which rules out the precompiled headers.
function(instep_source_options options)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Lets `target` include the internal headers of these folders, as in "protocol/link.hpp" for common.
function(instep_use_internals target)
    list(TRANSFORM ARGN REPLACE "(.+)" "${instep_SOURCE_DIR}/\\1/src")
    target_include_directories(${target} PRIVATE ${ARGN})
endfunction()

# instep_library(<name> FOLDERS <folder>... [PUBLIC <target>...] [PRIVATE <target>...] [INTERNALS <folder>...]
#                [USES <dependency>...])
# Makes instep::<name> from the sources in FOLDERS, with the current folder's include/ as its public headers.
function(instep_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE;INTERNALS;USES")
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
    add_library(instep_${name} STATIC ${sources})
    add_library(instep::${name} ALIAS instep_${name})
    set_target_properties(instep_${name} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(instep_${name} PRIVATE src PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(instep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    instep_use_internals(instep_${name} ${arg_INTERNALS})
    instep_configure(instep_${name} ${arg_USES})
    instep_use_precompiled(instep_${name} instep_standard_headers)
    set_property(GLOBAL APPEND PROPERTY INSTEP_LIBRARIES instep_${name})
endfunction()

# Makes it a compile error for `target` to include asio or a header for threads. Only with GCC, because other standard
# libraries include those headers from their own.
function(instep_forbid_io target)
    if(NOT INSTEP_BUILD_TESTS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        return()
    endif()
    set(folder ${instep_BINARY_DIR}/headers/forbidden)
    foreach(header asio.hpp asio/detail/config.hpp condition_variable future mutex shared_mutex thread)
        file(CONFIGURE OUTPUT ${folder}/${header} CONTENT "#error This code must build without asio and threads\n")
    endforeach()
    target_include_directories(${target} BEFORE PRIVATE ${folder})
endfunction()

# instep_program(<name> SOURCES <file>... [LINK <target>...] [USES <dependency>...])
function(instep_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;USES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    instep_configure(${name} ${arg_USES})
endfunction()
