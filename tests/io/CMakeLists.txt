tamis_add_tests(io tamis::io)
