tamis_add_tests(filter)
