/* cmocka, after the headers that it needs. */
#ifndef QC_TESTS_UNIT_H
#define QC_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* What main returns where the program lacks a driver: ctest shows it as skipped, and CI fails. */
static inline int skip_program(const char *reason) {
    print_error("SKIPPED: %s\n", reason);
    return getenv("CI") ? 1 : 77;
}

#define UNIT_TEST(name) static void name(__attribute__((unused)) void **state)

#endif
