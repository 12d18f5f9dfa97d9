add_library(qc_report_fixtures STATIC fixtures.c)
target_link_libraries(qc_report_fixtures PUBLIC qc_lists qc_triage PkgConfig::CMOCKA)

foreach(part compare csv groups lists merge text verdict)
  qc_add_unit_test(reports_${part}_test qc_report_fixtures)
endforeach()

qc_add_e2e_test(formats_test)
qc_add_e2e_test(saved_gate_test)
qc_add_e2e_test(live_gate_test ENVIRONMENT
                PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e:${PROJECT_SOURCE_DIR}/tests/harness)
qc_add_e2e_test(page_test LONG)
