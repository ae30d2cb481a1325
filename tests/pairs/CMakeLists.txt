tamis_add_tests(pairs)
