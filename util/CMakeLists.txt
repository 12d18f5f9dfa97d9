file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(qc_util STATIC ${sources})
target_link_libraries(qc_util PRIVATE PkgConfig::JANSSON)
