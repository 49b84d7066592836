instep_test(LINK instep::sim)

# Its results differ between platforms, so the simulation must not call it.
if(CMAKE_NM AND TARGET instep::arena)
    add_test(NAME no_libm COMMAND ${CMAKE_NM} -u $<TARGET_FILE:instep_sim> $<TARGET_FILE:instep_arena>)
    set_tests_properties(no_libm PROPERTIES LABELS unit FAIL_REGULAR_EXPRESSION
        " _?(sqrt|cbrt|hypot|a?sinh?|a?cosh?|a?tan[h2]?|sincos|exp2?|log2?|log10|pow|fmod|l?l?round)[fl]?\n")
endif()
