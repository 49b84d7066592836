if(TARGET instep::arena)
    instep_test(LINK instep::desync instep::arena)
endif()
