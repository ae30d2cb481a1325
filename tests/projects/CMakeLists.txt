if(TARGET tamis::cli)
  tamis_add_tests(projects tamis::cli)
endif()
