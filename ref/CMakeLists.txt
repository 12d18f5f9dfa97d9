file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(qc_ref STATIC ${sources})
target_link_libraries(qc_ref PUBLIC qc_interface qc_programs PRIVATE PkgConfig::OPENBLAS m)
# Nothing here reads the floating-point flags, and without this the range loops stay scalar.
target_compile_options(qc_ref PRIVATE -fno-trapping-math)
# An op that op.c leaves out must stop every build.
target_compile_options(qc_ref PRIVATE -Werror=switch)
