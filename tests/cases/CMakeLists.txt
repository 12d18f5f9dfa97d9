add_library(qc_test_cases STATIC made.c)
target_link_libraries(qc_test_cases PUBLIC qc_cases qc_kernels PkgConfig::CMOCKA)

add_executable(fingerprint fingerprint.c)
target_link_libraries(fingerprint PRIVATE qc_test_cases)

qc_add_unit_test(shape_test qc_cases)
qc_add_unit_test(name_test qc_test_cases)
qc_add_unit_test(data_test qc_test_cases qc_judge m)
qc_add_unit_test(deconv_test qc_test_cases qc_judge)
qc_add_unit_test(suites_test qc_test_cases)
qc_add_unit_test(combinations_test qc_test_cases)
qc_add_unit_test(special_values_test qc_test_cases m)
qc_add_unit_test(versions_test qc_selection qc_kernels)
qc_add_unit_test(ops_test qc_test_cases)

if(NOT CMAKE_CROSSCOMPILING)
  qc_add_e2e_test(shape_files_test)
endif()
