instep_library(server PUBLIC instep::common USES boost cli11 fmt json toml)

if(INSTEP_BUILD_PROGRAMS)
    instep_program(instep-server SOURCES main.cpp LINK instep::server instep::arena)
endif()
