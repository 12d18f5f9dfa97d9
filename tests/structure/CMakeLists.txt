qc_add_e2e_test(structure_test ENVIRONMENT CMAKE=${CMAKE_COMMAND})
qc_add_e2e_test(runner_test)
