# libFuzzer needs clang and instrumented libraries, so run.sh makes a build of its own.
option(QCONFORM_FUZZ "Link the parsers with libFuzzer; see tests/fuzz/run.sh" OFF)

add_library(fuzzed_parsers OBJECT parsers.c)
target_link_libraries(fuzzed_parsers PUBLIC qc_session qc_kernels qc_triage)

if(QCONFORM_FUZZ)
  add_executable(fuzz_parsers)
  target_link_libraries(fuzz_parsers PRIVATE fuzzed_parsers -fsanitize=fuzzer)
else()
  add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR}/fuzz)
  set_tests_properties(fuzz PROPERTIES LABELS long)
endif()
