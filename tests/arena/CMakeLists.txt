if(TARGET instep::arena)
    instep_test(LINK instep::arena)
endif()
