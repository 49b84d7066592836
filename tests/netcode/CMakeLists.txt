instep_test(LINK instep::desync instep::arena)
