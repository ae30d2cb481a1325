tamis_add_tests(arena tamis::io)
