include(../e2e.cmake)

qc_add_unit_test(probe_cases_test qc_cases qc_kernels)
qc_add_unit_test(probe_data_test qc_cases)
qc_add_unit_test(probe_reference_test qc_ref)
qc_add_e2e_test(probes_test)
qc_add_e2e_test(standard_probes_test LONG)
