add_library(compiling_backend MODULE compiling_backend.c)
target_link_libraries(compiling_backend PRIVATE qc_interface)

qc_add_e2e_test(compile_test)
qc_add_e2e_test(statistics_test)
# scripts/check-compilers.sh runs chips_test.py, since it needs the drivers that the script sets up.
