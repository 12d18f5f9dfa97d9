qc_add_e2e_test(completion_test)
qc_add_e2e_test(install_test ENVIRONMENT CMAKE=${CMAKE_COMMAND})
