qc_add_unit_test(trial_test qc_judge qc_test_cases)
target_sources(trial_test PRIVATE mock.c)
qc_add_unit_test(export_test qc_judge qc_test_cases)

qc_add_unit_test(memory_test qc_judge qc_test_cases)
target_sources(memory_test PRIVATE mock.c)
target_link_options(memory_test PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free)
