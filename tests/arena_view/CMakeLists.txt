if(TARGET instep::arena_view)
    instep_test(LINK instep::arena_view)
endif()
