tamis_add_tests(core)
