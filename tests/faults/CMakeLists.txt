add_executable(write_rewritten write_rewritten.c)
target_link_libraries(write_rewritten PRIVATE qc_faults qc_shaders)

qc_add_e2e_test(faults_test ENVIRONMENT SPIRV_VAL=${SPIRV_VAL}
                WRITE_REWRITTEN=$<TARGET_FILE:write_rewritten>)
qc_add_e2e_test(selftest_options_test)
qc_add_e2e_test(selftest_test LONG)
qc_add_e2e_test(legal_variations_test LONG)
