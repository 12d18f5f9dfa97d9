qc_add_unit_test(trial_test qc_judge qc_test_cases)
target_sources(trial_test PRIVATE mock.c)
