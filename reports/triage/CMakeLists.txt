add_library(qc_triage STATIC constructs.c evidence.c groups.c rules.c watchdog.c)
target_link_libraries(qc_triage PUBLIC qc_results PRIVATE m)
