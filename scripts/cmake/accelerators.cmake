# Uses ccache and mold where they are installed. Neither changes what is built.

find_program(INSTEP_CCACHE ccache)
if(INSTEP_CCACHE AND NOT MSVC AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache needs this setting for files that use precompiled headers.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${INSTEP_CCACHE})
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold INSTEP_HAS_MOLD)
    if(INSTEP_HAS_MOLD)
        add_link_options(-fuse-ld=mold)
    endif()
endif()
