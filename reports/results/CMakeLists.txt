file(GLOB sources CONFIGURE_DEPENDS *.c files/*.c)
add_library(qc_results STATIC ${sources})
target_link_libraries(qc_results PUBLIC qc_util PkgConfig::JANSSON PRIVATE m)
