instep_test(LINK instep::desync)
