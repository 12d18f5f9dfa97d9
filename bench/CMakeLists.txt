add_executable(bench_reference reference.c)
target_link_libraries(bench_reference PRIVATE qc_cases PkgConfig::OPENBLAS)
set_target_properties(bench_reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
