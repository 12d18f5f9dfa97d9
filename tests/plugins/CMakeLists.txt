qc_add_unit_test(declared_rounding_test qc_ref m)
qc_add_unit_test(declarations_test qc_worker)
qc_add_unit_test(interface_1_test qc_cases qc_kernels)
target_sources(interface_1_test PRIVATE interface_1.c)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Each sees only its own copy of the header.
foreach(name frozen_v1 frozen_v2)
  add_library(${name} MODULE ${name}/plugin.c)
  target_link_libraries(${name} PRIVATE m)
endforeach()
qc_add_e2e_test(frozen_plugin_test ENVIRONMENT PLUGIN=$<TARGET_FILE:frozen_v1>)
qc_add_e2e_test(frozen_v2_test LONG ENVIRONMENT PLUGIN=$<TARGET_FILE:frozen_v2>)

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

# These two are C++, and the sanitizers would spend their time in the libraries' own code.
if(QCONFORM_SANITIZE)
  return()
endif()

find_path(GEMMLOWP_INCLUDE_DIR gemmlowp/public/gemmlowp.h)
if(GEMMLOWP_INCLUDE_DIR)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/gemmlowp gemmlowp)
  qc_add_e2e_test(gemmlowp_example_test LONG ENVIRONMENT PLUGIN=$<TARGET_FILE:gemmlowp_backend>)
else()
  message(STATUS "The gemmlowp example is not tested: it needs libgemmlowp-dev")
endif()

# Its baselines are for that one version.
find_library(ONEDNN_2_6 libdnnl.so.2.6)
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
if(ONEDNN_2_6 AND ONEDNN_INCLUDE_DIR)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/onednn onednn)
  qc_add_e2e_test(onednn_example_test LONG ENVIRONMENT PLUGIN=$<TARGET_FILE:onednn_backend>)
else()
  message(STATUS "The oneDNN example is not tested: it needs Debian 12's libdnnl-dev")
endif()
