file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(qc_cases STATIC ${sources})
target_link_libraries(qc_cases PUBLIC qc_ref qc_util PRIVATE m)
