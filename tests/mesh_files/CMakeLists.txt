if(TARGET tamis::io)
  tamis_add_tests(mesh_files tamis::io)
endif()
