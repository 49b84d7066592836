instep_library(desync PUBLIC instep::server instep::client USES cli11 json)

if(INSTEP_BUILD_PROGRAMS)
    instep_program(instep-desync SOURCES main.cpp LINK instep::desync instep::arena)
endif()
