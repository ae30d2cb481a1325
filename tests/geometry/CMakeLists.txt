tamis_add_tests(geometry)
