qc_add_unit_test(redraw_test qc_cases)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_library(limited_backend MODULE limited_backend.c)
target_link_libraries(limited_backend PRIVATE qc_interface m)
set(plugin PLUGIN=$<TARGET_FILE:limited_backend>)
qc_add_e2e_test(limits_test ENVIRONMENT ${plugin})
qc_add_e2e_test(resize_test ENVIRONMENT ${plugin})
qc_add_e2e_test(deconv_limits_test ENVIRONMENT ${plugin})
qc_add_e2e_test(standard_limits_test LONG ENVIRONMENT ${plugin})
qc_add_e2e_test(limit_gates_test LONG ENVIRONMENT ${plugin})
