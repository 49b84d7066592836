instep_test(LINK instep::server)
