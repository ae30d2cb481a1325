if(TAMIS_BUILD_CLI)
  tamis_add_tests(soft_files tamis::cli)
endif()
