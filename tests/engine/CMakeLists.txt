instep_test(LINK instep::sim)
