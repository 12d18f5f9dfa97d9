file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(qc_triage STATIC ${sources})
target_link_libraries(qc_triage PUBLIC qc_results PRIVATE m)
