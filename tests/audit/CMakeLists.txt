tamis_add_tests(audit)
