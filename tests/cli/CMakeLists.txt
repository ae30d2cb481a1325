if(TAMIS_BUILD_CLI)
  tamis_add_tests(cli tamis::cli)
endif()
