add_library(qc_results STATIC
  compare.c conditions.c constructs.c coverage.c dictionary.c evidence.c expectations.c files.c groups.c header.c
  json_stream.c lines.c load.c memory.c merge.c names.c notes.c patterns.c record.c report.c
  results.c rules.c slug.c spool.c status.c symptoms.c text.c timing.c verdict.c
  wording.c write.c)
target_link_libraries(qc_results PUBLIC PkgConfig::JANSSON PRIVATE PkgConfig::PCRE2 m)
