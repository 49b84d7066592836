instep_test(LINK instep::common)
