if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(scoring ${PROJECT_SOURCE_DIR}/bench/explain)
add_library(loops_backend MODULE ${scoring}/backend.c ${scoring}/sets/development.c)
target_include_directories(loops_backend PRIVATE ${scoring})
target_link_libraries(loops_backend PRIVATE qc_interface m)
