tamis_add_tests(soft)
