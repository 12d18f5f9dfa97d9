if(CMAKE_CROSSCOMPILING)
  return()
endif()

qc_add_e2e_test(released_suites_test ENVIRONMENT PLUGIN=$<TARGET_FILE:frozen_v1>)
qc_add_e2e_test(released_interface_test ENVIRONMENT PLUGIN=$<TARGET_FILE:frozen_v1>)
