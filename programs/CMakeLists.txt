file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(qc_programs STATIC ${sources})
target_link_libraries(qc_programs PUBLIC qc_util PRIVATE m)
