include(../e2e.cmake)

add_executable(export_cases export_cases.c)
target_link_libraries(export_cases PRIVATE qc_builtin qc_judge)

# It is loaded into reproducers, which have no sanitizer's runtime.
add_library(bad_driver MODULE bad_driver.c)
target_link_libraries(bad_driver PRIVATE qc_vulkan_headers)
target_compile_options(bad_driver PRIVATE -fno-sanitize=all)
target_link_options(bad_driver PRIVATE -fno-sanitize=all)

set(tools EXPORT_CASES=$<TARGET_FILE:export_cases> BAD_DRIVER=$<TARGET_FILE:bad_driver>
    EVERY_INPUT=$<TARGET_FILE:every_input>)
qc_add_e2e_test(reproducer_test ENVIRONMENT ${tools})
qc_add_e2e_test(amber_test ENVIRONMENT ${tools})
qc_add_e2e_test(reduce_test LONG)
qc_add_e2e_test(every_reproducer_test LONG ENVIRONMENT ${tools})
