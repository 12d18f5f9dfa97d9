file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(qc_program_emitter STATIC ${sources})
target_link_libraries(qc_program_emitter PUBLIC qc_programs qc_spirv)
