set(here OVERLAY ${CMAKE_CURRENT_SOURCE_DIR})
qc_add_module(qc_pattern_modules patterns narrow_patterns.comp ${here})
qc_add_module(qc_pattern_modules near-misses narrow_patterns.comp ${here} DEFINES NEAR_MISSES)
qc_add_module_table(qc_pattern_shaders qc_pattern_modules)

add_executable(write_rewritten write_rewritten.c)
target_link_libraries(write_rewritten PRIVATE qc_faults qc_pattern_shaders qc_shaders)

qc_add_e2e_test(faults_test ENVIRONMENT SPIRV_VAL=${SPIRV_VAL}
                WRITE_REWRITTEN=$<TARGET_FILE:write_rewritten>)
qc_add_e2e_test(selftest_options_test)
qc_add_e2e_test(selftest_workers_test LONG)
qc_add_unit_test(stale_memory_test qc_worker)
qc_add_e2e_test(selftest_test LONG)
qc_add_e2e_test(legal_variations_test LONG)
