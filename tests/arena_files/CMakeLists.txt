if(TARGET tamis::cli)
  tamis_add_tests(arena_files tamis::cli)
endif()
