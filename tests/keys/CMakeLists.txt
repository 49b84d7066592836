instep_test(LINK instep::client)
