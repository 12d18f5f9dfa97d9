add_library(qc_lists STATIC csv.c lists.c regexes.c)
target_link_libraries(qc_lists PUBLIC qc_results PRIVATE PkgConfig::PCRE2)
