if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_library(matrix_backend MODULE backend.c)
target_link_libraries(matrix_backend PRIVATE qc_interface m)
target_compile_options(matrix_backend PRIVATE -frounding-math)
