instep_test(LINK instep::offline)
