include(../e2e.cmake)

add_library(qc_planned STATIC planned.c)
target_link_libraries(qc_planned PUBLIC qc_kernels qc_cases PkgConfig::CMOCKA)

qc_add_unit_test(job_rules_test qc_planned qc_shaders)
qc_add_unit_test(planner_test qc_planned)
qc_add_unit_test(linear_planner_test qc_planned)
qc_add_unit_test(patch_planner_test qc_planned)
qc_add_unit_test(tiling_test qc_kernels qc_cases)
qc_add_e2e_test(auto_test)
qc_add_e2e_test(large_kernels_test LONG)
qc_add_e2e_test(targets_test)
