qc_add_unit_test(declared_rounding_test qc_ref m)
qc_add_unit_test(declarations_test qc_worker)
qc_add_unit_test(interface_1_test qc_cases qc_kernels)
target_sources(interface_1_test PRIVATE interface_1.c)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# It sees only its own copy of the header.
add_library(frozen_v1 MODULE frozen_v1/plugin.c)
target_link_libraries(frozen_v1 PRIVATE m)
qc_add_e2e_test(frozen_plugin_test ENVIRONMENT PLUGIN=$<TARGET_FILE:frozen_v1>)

add_library(edge_backend MODULE edge_backend.c)
target_link_libraries(edge_backend PRIVATE m)
qc_add_e2e_test(edge_backend_test ENVIRONMENT PLUGIN=$<TARGET_FILE:edge_backend>)

add_library(faulty_backend MODULE faulty_backend.c)
target_link_libraries(faulty_backend PRIVATE qc_interface m)
qc_add_e2e_test(faulty_backend_test ENVIRONMENT PLUGIN=$<TARGET_FILE:faulty_backend>)

add_library(scheme_backend MODULE scheme_backend.c)
target_link_libraries(scheme_backend PRIVATE qc_interface m)
qc_add_e2e_test(schemes_test ENVIRONMENT PLUGIN=$<TARGET_FILE:scheme_backend>)
qc_add_e2e_test(neighbouring_schemes_test LONG ENVIRONMENT PLUGIN=$<TARGET_FILE:scheme_backend>)

# Here the examples get this project's warnings, linters and sanitizers. scripts/check-package.sh
# builds them as a user would, against the installed package.
add_library(qconform::backend ALIAS qc_interface)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/vulkan vulkan)
qc_add_e2e_test(vulkan_example_test ENVIRONMENT PLUGIN=$<TARGET_FILE:vulkan_backend>)

find_path(XNNPACK_INCLUDE_DIR xnnpack.h)
if(XNNPACK_INCLUDE_DIR)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/xnnpack xnnpack)
  qc_add_e2e_test(xnnpack_example_test ENVIRONMENT PLUGIN=$<TARGET_FILE:xnnpack_backend>)
else()
  message(STATUS "The XNNPACK example is not tested: it needs libxnnpack-dev")
endif()
