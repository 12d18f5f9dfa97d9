qc_add_unit_test(linear_reference_test qc_test_cases m)
target_sources(linear_reference_test PRIVATE backend.c)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_library(matrix_backend MODULE backend.c)
target_link_libraries(matrix_backend PRIVATE qc_interface m)
target_compile_options(matrix_backend PRIVATE -frounding-math)
set(plugin PLUGIN=$<TARGET_FILE:matrix_backend>)
qc_add_e2e_test(linear_test ENVIRONMENT ${plugin})
qc_add_e2e_test(linear_standard_test LONG ENVIRONMENT ${plugin})
