tamis_add_tests(motion)
