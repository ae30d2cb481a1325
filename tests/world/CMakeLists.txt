tamis_add_tests(world)
