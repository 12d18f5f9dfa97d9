file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(qc_judge STATIC ${sources})
target_link_libraries(qc_judge PUBLIC qc_cases qc_results PRIVATE m)
